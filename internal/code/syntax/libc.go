package syntax

/*
#include <stddef.h>
#include <time.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

static void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

static long long thread_nanoseconds(void) {
	struct timespec now = {0};
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}
*/
import "C"

import (
	"sync"
	"time"
)

// useCAllocator undoes the binding's detour of every C allocation through Go,
// which costs about a third of the time to parse.
var useCAllocator = sync.OnceFunc(func() { C.use_libc_allocator() })

// threadTime is the processor time that the calling thread has used.
func threadTime() time.Duration { return time.Duration(C.thread_nanoseconds()) }
