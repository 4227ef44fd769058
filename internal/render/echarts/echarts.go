// Package echarts pins the one build of Apache ECharts that slicelab runs.
package echarts

import (
	"crypto/sha512"
	"encoding/base64"
)

// Where the build is found, and its checksum.
const (
	Version    = "5.6.0"
	File       = "echarts.min.js"
	ServedPath = "kernelspecs/slicelab/" + File // under a Jupyter server's base URL
	CDN        = "https://cdn.jsdelivr.net/npm/echarts@" + Version + "/dist/" + File
	Integrity  = "sha384-pPi0zxBAoDu6+JXW/C68UZLvBUUtU+7zonhif43rqj7pxsGyqyqzcian2Rj37Rss"
)

// Intact reports whether script is the pinned build.
func Intact(script []byte) bool {
	sum := sha512.Sum384(script)
	return "sha384-"+base64.StdEncoding.EncodeToString(sum[:]) == Integrity
}
