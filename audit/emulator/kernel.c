/* Just enough of Linux to run one dynamically linked, single-threaded program: memory, a few
 * read-only files and output. run.py defines RAM and IMAGE, and writes the image. */

#include <asm/prctl.h>
#include <asm/stat.h>
#include <asm/unistd.h>
#include <linux/auxvec.h>
#include <linux/elf.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <linux/stat.h>
#include <stddef.h>
#include <stdint.h>

enum { PAGE = 4096, PAGES = RAM / PAGE, MAX_OPEN = 64 };

struct file {
    const char *path;
    const uint8_t *data;
    uint64_t size;
};

struct image {
    uint64_t size, seed, file_count;
    const struct file *files; /* the first is the dynamic loader */
    uint64_t word_count;
    const uint64_t *words; /* argc, argv and envp, as a new process finds them on its stack */
};

static const struct image *const image = (const struct image *)IMAGE;

static void copy(void *to, const void *from, size_t size) {
    size_t words = size / 8, bytes = size % 8;
    __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words) : : "memory");
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

static void clear_words(void *to, size_t size) {
    size_t words = size / 8;
    __asm__ volatile("rep stosq" : "+D"(to), "+c"(words) : "a"(0L) : "memory");
}

/* Messages to run.py go through the printer port: a kind, a 64-bit value and any bytes. */

enum message { STDOUT = 1, STDERR = 2, EXIT = 3, EXCEPTION = 4, UNKNOWN_CALL = 5, PROCESS = 6 };

static void out(uint16_t port, uint8_t byte) {
    __asm__ volatile("outb %0, %1" : : "a"(byte), "Nd"(port));
}

static void print(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        out(0x378, ((const uint8_t *)bytes)[i]);
        out(0x37A, 0x0D); /* strobe */
        out(0x37A, 0x0C);
    }
}

static void send(uint8_t kind, uint64_t value) {
    print(&kind, 1);
    print(&value, 8);
}

static _Noreturn void stop(enum message kind, uint64_t value) {
    send(kind, value);
    for (;;)
        for (const char *c = "Shutdown"; *c; c++) out(0x8900, *c);
}

static long write(long fd, const void *bytes, size_t size) {
    if (fd != STDOUT && fd != STDERR) return -EBADF;
    send(fd, size);
    print(bytes, size);
    return size;
}

/* Memory: first fit over whole pages, with no protection. */

static uint8_t used[PAGES];
static size_t lowest_free; /* no page below this is free */

static size_t pages(size_t size) { return size / PAGE + (size % PAGE != 0); }

static void mark(uintptr_t address, size_t size, uint8_t state) {
    size_t first = address / PAGE;
    for (size_t page = first; page < first + pages(size) && page < PAGES; page++) used[page] = state;
    if (!state && first < lowest_free) lowest_free = first;
}

/* The address of `size` free bytes, or 0. */
static uintptr_t find_room(size_t size) {
    while (lowest_free < PAGES && used[lowest_free]) lowest_free++;
    for (size_t page = lowest_free, run = 0; page < PAGES; page++) {
        run = used[page] ? 0 : run + 1;
        if (run == pages(size)) return (page + 1 - run) * PAGE;
    }
    return 0;
}

/* Files: those of the image, found by their exact path. */

static struct descriptor {
    const struct file *file;
    uint64_t offset;
} descriptors[MAX_OPEN];

static const struct file *find_file(const char *path) {
    for (const struct file *file = image->files; file < image->files + image->file_count; file++)
        for (size_t i = 0; file->path[i] == path[i]; i++)
            if (!path[i]) return file;
    return NULL;
}

static const struct file *file_of(unsigned fd) { return fd < MAX_OPEN ? descriptors[fd].file : NULL; }

static long open(const char *path, long flags) {
    const struct file *file = find_file(path);
    if ((flags & O_ACCMODE) != O_RDONLY) return -EROFS;
    if (!file) return -ENOENT;
    for (int fd = 3; fd < MAX_OPEN; fd++) {
        if (descriptors[fd].file) continue;
        descriptors[fd] = (struct descriptor){file, 0};
        return fd;
    }
    return -EMFILE;
}

static long read_at(const struct file *file, void *to, size_t size, uint64_t offset) {
    if (!file) return -EBADF;
    if (offset >= file->size) return 0;
    if (size > file->size - offset) size = file->size - offset;
    copy(to, file->data + offset, size);
    return size;
}

static long read(unsigned fd, void *to, size_t size) {
    if (fd == 0) return 0;
    if (!file_of(fd)) return -EBADF;
    size = read_at(file_of(fd), to, size, descriptors[fd].offset);
    descriptors[fd].offset += size;
    return size;
}

static long stat(const struct file *file, struct stat *to) {
    if (!file) return -ENOENT;
    clear_words(to, sizeof *to);
    to->st_ino = (uintptr_t)file; /* the loader tells libraries apart by this */
    to->st_mode = S_IFREG | 0555;
    to->st_size = file->size;
    return 0;
}

static long mmap(uintptr_t address, size_t size, long flags, unsigned fd, uint64_t offset) {
    if (!(flags & MAP_FIXED)) address = find_room(size);
    if (!address || address > RAM || size > RAM - address) return -ENOMEM;
    mark(address, size, 1);
    clear_words((void *)address, pages(size) * PAGE);
    if (!(flags & MAP_ANONYMOUS)) read_at(file_of(fd), (void *)address, size, offset);
    return address;
}

/* SplitMix64 from the host's seed: different in each run, and fit for tests alone. */
static long getrandom(uint8_t *to, size_t size) {
    static uint64_t counter;
    for (size_t i = 0; i < size; i++) {
        uint64_t z = image->seed + (counter += 0x9E3779B97F4A7C15);
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
        to[i] = (z ^ z >> 27) * 0x94D049BB133111EB >> 56;
    }
    return size;
}

long system_call(long number, const long *arg) {
    switch (number) {
    case __NR_exit:
    case __NR_exit_group: stop(EXIT, arg[0] & 0xFF);
    case __NR_tgkill: stop(EXIT, 128 + arg[2]); /* abort() */
    case __NR_write: return write(arg[0], (void *)arg[1], arg[2]);
    case __NR_writev: {
        const long *parts = (const long *)arg[1];
        long total = 0;
        for (long i = 0; i < arg[2]; i++) total += write(arg[0], (void *)parts[2 * i], parts[2 * i + 1]);
        return total < 0 ? -EBADF : total;
    }
    case __NR_openat: return open((char *)arg[1], arg[2]);
    case __NR_read: return read(arg[0], (void *)arg[1], arg[2]);
    case __NR_pread64: return read_at(file_of(arg[0]), (void *)arg[1], arg[2], arg[3]);
    case __NR_fstat: return stat(file_of(arg[0]), (void *)arg[1]);
    case __NR_newfstatat:
        return stat(*(char *)arg[1] ? find_file((char *)arg[1]) : file_of(arg[0]), (void *)arg[2]);
    case __NR_close:
        if (file_of(arg[0])) descriptors[(unsigned)arg[0]].file = NULL;
        return 0;
    case __NR_mmap: return mmap(arg[0], arg[1], arg[3], arg[4], arg[5]);
    case __NR_munmap: mark(arg[0], arg[1], 0); return 0;
    case __NR_getrandom: return getrandom((uint8_t *)arg[0], arg[1]);
    case __NR_clock_gettime: { /* one instruction counts as one nanosecond */
        uint64_t now = __builtin_ia32_rdtsc(), *time = (uint64_t *)arg[1];
        time[0] = now / 1000000000;
        time[1] = now % 1000000000;
        return 0;
    }
    case __NR_arch_prctl:
        if (arg[0] != ARCH_SET_FS) return -EINVAL;
        __asm__ volatile("wrmsr" : : "c"(0xC0000100), "a"(arg[1]), "d"(arg[1] >> 32));
        return 0;
    case __NR_clone: /* On this error, Rust's test harness runs each test in the main thread. */
        if (arg[0] & 0x10000 /* CLONE_THREAD */) return -EAGAIN;
        /* fall through */
    case __NR_fork:
    case __NR_vfork:
    case __NR_pipe2:
    case __NR_socketpair: send(PROCESS, 0); return -ENOSYS;

    case __NR_getpid:
    case __NR_gettid:
    case __NR_set_tid_address: return 1;

    /* Nothing to do with one thread, no signals and no protection. */
    case __NR_fadvise64:
    case __NR_fcntl:
    case __NR_futex:
    case __NR_madvise:
    case __NR_mprotect:
    case __NR_poll:
    case __NR_rt_sigaction:
    case __NR_rt_sigprocmask:
    case __NR_sched_yield:
    case __NR_set_robust_list:
    case __NR_sigaltstack: return 0;
    case __NR_brk: return 0; /* a refusal, after which malloc uses mmap */

    /* The C and Rust libraries do without these. */
    case __NR_access:
    case __NR_clone3:
    case __NR_getcwd:
    case __NR_ioctl:
    case __NR_lseek:
    case __NR_mremap:
    case __NR_prlimit64:
    case __NR_readlink:
    case __NR_rseq:
    case __NR_sched_getaffinity:
    case __NR_statx:
    case __NR_sysinfo: return -ENOSYS;

    default: send(UNKNOWN_CALL, number); return -ENOSYS;
    }
}

_Noreturn void exception(uint64_t vector, uint64_t address) { stop(EXCEPTION, address << 8 | vector); }

static void catch_exceptions(void) {
    extern const char exception_entries[32][16];
    static uint64_t gates[32][2];
    for (int vector = 0; vector < 32; vector++) {
        uint64_t entry = (uintptr_t)exception_entries[vector];
        /* A present interrupt gate into the 64-bit code segment. It has its own stack, which
         * spares the red zone. */
        gates[vector][0] = (entry & 0xFFFF) | 24 << 16 | 1UL << 32 | 0x8EUL << 40 | entry >> 16 << 48;
    }
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");
}

/* Starts the dynamic loader as a program. It loads the one that its arguments name. */
_Noreturn void start(void) {
    catch_exceptions();
    mark(0, IMAGE + image->size, 1);

    const uint8_t *loader = image->files[0].data;
    const Elf64_Ehdr *elf = (const Elf64_Ehdr *)loader;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(loader + elf->e_phoff);
    size_t span = 0;
    for (int i = 0; i < elf->e_phnum; i++)
        if (segments[i].p_type == PT_LOAD) span = segments[i].p_vaddr + segments[i].p_memsz;
    uintptr_t base = mmap(0, span, MAP_ANONYMOUS, 0, 0), entry = base + elf->e_entry;
    for (const Elf64_Phdr *s = segments; s < segments + elf->e_phnum; s++)
        if (s->p_type == PT_LOAD) copy((void *)(base + s->p_vaddr), loader + s->p_offset, s->p_filesz);

    /* The stack ends where the image begins. boot.S leaves an unmapped guard below it. */
    const uint64_t auxiliary[] = {
        AT_PHDR, base + elf->e_phoff, AT_PHNUM, elf->e_phnum, AT_PHENT, sizeof *segments,
        AT_ENTRY, entry, AT_PAGESZ, PAGE, AT_RANDOM, (uintptr_t)&image->seed, AT_NULL, 0,
    };
    uint64_t *stack = (uint64_t *)((IMAGE - sizeof auxiliary - 8 * image->word_count) & -16);
    copy(stack, image->words, 8 * image->word_count);
    copy(stack + image->word_count, auxiliary, sizeof auxiliary);
    __asm__ volatile("mov %0, %%rsp; jmp *%1" : : "r"(stack), "r"(entry), "d"(0L) : "memory");
    __builtin_unreachable();
}
