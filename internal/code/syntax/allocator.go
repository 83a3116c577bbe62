package syntax

/*
#include <stddef.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

static void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }
*/
import "C"

import "sync"

// useCAllocator undoes the binding's detour of every C allocation through Go,
// which costs about a third of the time to parse.
var useCAllocator = sync.OnceFunc(func() { C.use_libc_allocator() })
