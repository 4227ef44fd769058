package bench

import "syscall"

func processor() string {
	name, _ := syscall.Sysctl("machdep.cpu.brand_string") // without it, the processor is not named
	return name
}
