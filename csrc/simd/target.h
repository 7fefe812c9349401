// The target that a file is compiled for: an instruction set, CUDA, or the host code that launches
// kernels. Every header of kernel code opens an inline namespace of this name, as Highway's do. So
// the linker never takes a function compiled for one target in place of another's.
#pragma once

#ifdef CPU_CAPABILITY
#define EXT_TARGET CPU_CAPABILITY
#else
#define EXT_TARGET HOST
#endif
