// Package request holds the requests of the pictures that run the toolchain. They
// are apart from those pictures so that a cell does not link the tools.
package request
