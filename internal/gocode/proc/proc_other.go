//go:build !unix

package proc

import "os/exec"

// There are no process groups here.
func isolate(*exec.Cmd) {}

// KillGroup kills a started [Command].
func KillGroup(cmd *exec.Cmd) error { return cmd.Process.Kill() }

// Umask does nothing here.
func Umask(int) {}
