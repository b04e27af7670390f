/* The emulated machine's ROM: from reset to 64-bit mode with AVX-512 enabled, and the ways
   into kernel.c. Everything runs in ring 0, with interrupts off and addresses equal to physical
   ones. */

#define ROM 0xF0000
#define PML4 0x1000
#define PDPT 0x2000
#define PAGE_DIRECTORY 0x3000
#define TASK_STATE 0x4000
#define KERNEL_STACK 0x90000
#define CODE32 8
#define DATA 16
#define CODE64 24
#define TASK 40

    .section .reset, "ax"
    .code16
    ljmp $ROM >> 4, $0

    .section .boot, "ax"
real_mode:
    cli
    lgdtl %cs:gdt_pointer - real_mode
    mov $0x33, %eax                 /* protection and the FPU on; caches not disabled */
    mov %eax, %cr0
    ljmpl $CODE32, $protected_mode

    .code32
protected_mode:
    mov $DATA, %eax
    mov %eax, %ds
    mov %eax, %es
    mov %eax, %ss

    /* Bochs 2.7 copies a RAM image to consecutive host blocks, but gives blocks their guest
       addresses in the order of first use. So read through the image before any other RAM. */
    mov $IMAGE, %esi
    mov (%esi), %ecx                /* its size */
    add %esi, %ecx
1:  mov (%esi), %eax
    add $4096, %esi
    cmp %ecx, %esi
    jb 1b

    xor %eax, %eax                  /* clear the page tables and the kernel's variables */
    xor %edi, %edi
    mov $KERNEL_STACK / 4, %ecx
    rep stosl

    movl $PDPT + 3, PML4
    movl $PAGE_DIRECTORY + 3, PDPT
    mov $PAGE_DIRECTORY, %edi
    mov $0x83, %eax                 /* present, writable, 2 MiB */
2:  mov %eax, (%edi)
    add $8, %edi
    add $1 << 21, %eax
    cmp $RAM, %eax
    jb 2b
    movl $0, PAGE_DIRECTORY + 8     /* the second page guards the program's stack */

    mov $PML4, %eax
    mov %eax, %cr3
    mov $0x40620, %eax              /* PAE, OSFXSR, OSXMMEXCPT, OSXSAVE */
    mov %eax, %cr4
    xor %edx, %edx
    mov $0xC0000080, %ecx           /* EFER: long mode and SYSCALL */
    mov $0x101, %eax
    wrmsr
    mov $0x80000033, %eax           /* paging */
    mov %eax, %cr0
    ljmp $CODE64, $long_mode

    .code64
long_mode:
    xor %ecx, %ecx                  /* XCR0: x87, SSE, AVX, masks and both halves of ZMM state */
    mov $0xE7, %eax
    xsetbv
    fninit
    mov $0xC0000082, %ecx           /* LSTAR */
    mov $system_call_entry, %eax
    wrmsr
    mov $0xC0000081, %ecx           /* STAR */
    xor %eax, %eax
    mov $CODE64, %edx
    wrmsr
    movl $KERNEL_STACK, TASK_STATE + 36  /* the first interrupt stack */
    mov $TASK, %eax
    ltr %ax
    mov $KERNEL_STACK, %esp
    call start

/* Keeps every register but RAX, RCX and R11, as Linux does, and spares the caller's red zone. */
system_call_entry:
    mov %rsp, KERNEL_STACK - 8
    mov $KERNEL_STACK - 8, %esp
    .irp register, rcx, r11, rax, r9, r8, r10, rdx, rsi, rdi
    push %\register
    .endr
    mov %rax, %rdi
    mov %rsp, %rsi
    call system_call
    .irp register, rdi, rsi, rdx, r10, r8, r9, r11
    pop %\register
    .endr
    popf
    pop %rcx
    pop %rsp
    jmp *%rcx

/* Gives gather.c the registers in the order of their numbers, and goes on if it knew what to do. */
illegal_instruction_entry:
    .irp register, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp
    push %\register
    .endr
    push 14 * 8(%rsp)               /* the program's RSP */
    .irp register, rbx, rdx, rcx, rax
    push %\register
    .endr
    mov %rsp, %rdi
    mov 16 * 8(%rsp), %rsi
    call gather_or_scatter
    mov $6, %edi
    mov 16 * 8(%rsp), %rsi
    test %rax, %rax
    jz report_exception
    mov %rax, 16 * 8(%rsp)
    .irp register, rax, rcx, rdx, rbx, rbp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    pop %\register
    .endr
    iretq

/* One entry of 16 bytes for each exception. Only the one above ever returns. */
    .balign 16
    .globl exception_entries
exception_entries:
    .set vector, 0
    .rept 32
    .balign 16
    .if vector == 6
    jmp illegal_instruction_entry
    .else
    mov $vector, %edi
    jmp exception_entry
    .endif
    .set vector, vector + 1
    .endr
exception_entry:
    test $8, %spl                   /* the frame is 16-byte aligned if it has an error code */
    jnz 3f
    pop %rsi
3:  pop %rsi
report_exception:
    mov $KERNEL_STACK, %esp
    call exception

    .balign 8
gdt:
    .quad 0, 0x00CF9B000000FFFF, 0x00CF93000000FFFF, 0x00AF9B000000FFFF
    .quad 0x00CF93000000FFFF        /* SYSCALL takes the next segment for the stack */
    .quad 0x0000890000000067 | TASK_STATE << 16, 0
gdt_pointer:
    .word gdt_pointer - gdt - 1
    .long gdt

    .section .note.GNU-stack, "", @progbits
