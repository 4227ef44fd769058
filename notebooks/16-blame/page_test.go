package shop

import "testing"

func TestChild(t *testing.T) {
	page := Page{}.Child("shop").Child("kitchen")
	if page.Trail[1] != "kitchen" {
		t.Errorf("the trail is %v", page.Trail)
	}
}
