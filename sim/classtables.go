package sim

import "slices"

// sizeClasses is the size of each class, and the pages in one of its spans. A
// table is named after the first release that has it. For a toolchain with
// another, TestClassesAreCurrent prints the declaration to add here.
type sizeClasses struct{ bytes, pages []int64 }

var classesOf116 = sizeClasses{
	bytes: []int64{
		8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352, 384, 416,
		448, 480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304, 2688, 3072, 3200,
		3456, 4096, 4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880, 12288, 13568, 14336, 16384,
		18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768,
	},
	pages: []int64{
		1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1,
		2, 1, 2, 1, 3, 2, 3, 1, 3, 2, 3, 4, 5, 6, 1, 7, 6, 5, 4, 3, 5, 7, 2, 9, 7, 5, 8, 3, 10, 7, 4,
	},
}

// Before Go 1.16 there was no class of 24 bytes.
var classesOf112 = sizeClasses{withoutThird(classesOf116.bytes), withoutThird(classesOf116.pages)}

func withoutThird(all []int64) []int64 { return slices.Concat(all[:2], all[3:]) }
