// Package gocode holds the packages that see a user's Go code as the go command
// does. Its tests hold trace, blame and profile to that.
package gocode
