# A multiboot image that runs the cases of paging_cases.h on an x86 processor. It finds their number
# at COUNT and their records at CASES, updates each record in place, and exits with status 33.

        .set COUNT,       0x01000000
        .set CASES,       0x01001000
        .set ADDRESS,     0x40001234
        .set DIRECTORY,   0x00400000
        .set PDE,         DIRECTORY + (ADDRESS >> 22) * 4
        .set PTE,         0x00500000 + (ADDRESS >> 12 & 0x3ff) * 4
        .set SMALL_CELL,  0x00600234
        .set LARGE_CELL,  0x00801234
        .set TASK,        0x00200000    # zeros, apart from what start writes
        .set GATES,       0x00201000
        .set STACK,       0x00210000

        # The fields of a record, and the bits of its mode.
        .set R_PDE, 0; .set R_PTE, 4; .set R_MODE, 8; .set R_ERROR, 12; .set R_CR2, 16
        .set R_READ, 20; .set R_SMALL, 24; .set R_LARGE, 28; .set R_SIZE, 32
        .set WP, 1; .set WRITE, 2; .set USER, 4

        .set KERNEL_CODE, 0x08; .set KERNEL_DATA, 0x10
        .set USER_CODE, 0x1b; .set USER_DATA, 0x23; .set TASK_SELECTOR, 0x28
        .set PAGE_FAULT, 14; .set SUCCESS, 15

        .macro gate vector, handler
        mov $\handler, %eax
        mov %ax, GATES + \vector * 8
        movl $0xee000000 | KERNEL_CODE, GATES + \vector * 8 + 2
        shr $16, %eax
        mov %ax, GATES + \vector * 8 + 6
        .endm

        .text
        .long 0x1badb002, 0, -0x1badb002

        .globl _start
_start: lgdt segments_pointer
        ljmp $KERNEL_CODE, $1f
1:      mov $KERNEL_DATA, %eax
        mov %eax, %ss
        mov $USER_DATA, %eax
        mov %eax, %ds
        mov %eax, %es
        movl $STACK, TASK + 4
        movl $KERNEL_DATA, TASK + 8
        mov $TASK_SELECTOR, %eax
        ltr %ax
        gate PAGE_FAULT, faulted
        gate SUCCESS, succeeded
        lidt gates_pointer

        # The first 32MB map to themselves, in 4MB pages that allow everything.
        mov $DIRECTORY, %edi
        mov $0xe7, %eax
2:      stosl
        add $0x400000, %eax
        cmp $0x2000000, %eax
        jb 2b
        mov $0x90, %eax                 # PGE and PSE
        mov %eax, %cr4
        mov $DIRECTORY, %eax
        mov %eax, %cr3

        # %esi is the record, %ebp the number left, and %ebx the case's table entry.
        mov $CASES, %esi
        mov COUNT, %ebp
next:   mov $STACK, %esp
        mov R_PDE(%esi), %ebx
        mov %ebx, PDE
        and $1 << 21, %ebx
        or $PTE, %ebx
        mov R_PTE(%esi), %eax
        mov %eax, (%ebx)
        movl $0x11111111, SMALL_CELL
        movl $0x22222222, LARGE_CELL
        mov R_MODE(%esi), %eax
        and $WP, %eax
        shl $16, %eax
        or $0x80000011, %eax            # PG, ET and PE
        mov %eax, %cr0
        invlpg ADDRESS
        testl $USER, R_MODE(%esi)
        jz access
        push $USER_DATA
        push $STACK - 0x1000
        push $2
        push $USER_CODE
        push $access
        iret

access: testl $WRITE, R_MODE(%esi)
        jnz 3f
        mov ADDRESS, %eax
        mov %eax, R_READ(%esi)
        int $SUCCESS
3:      movl $0x33333333, ADDRESS
        int $SUCCESS

faulted:
        popl R_ERROR(%esi)
        mov %cr2, %eax
        mov %eax, R_CR2(%esi)
        jmp record
succeeded:
        movl $0xff, R_ERROR(%esi)
record: mov PDE, %eax
        mov %eax, R_PDE(%esi)
        mov (%ebx), %eax
        mov %eax, R_PTE(%esi)
        mov SMALL_CELL, %eax
        mov %eax, R_SMALL(%esi)
        mov LARGE_CELL, %eax
        mov %eax, R_LARGE(%esi)
        add $R_SIZE, %esi
        dec %ebp
        jnz next

        mov $16, %al                    # isa-debug-exit doubles it and adds one
        out %al, $0xf4
        hlt

        .data
segments:
        .quad 0
        .quad 0x00cf9b000000ffff, 0x00cf93000000ffff
        .quad 0x00cffb000000ffff, 0x00cff3000000ffff
        .quad 0x0000890000000067 | TASK << 16
segments_pointer:
        .word . - segments - 1
        .long segments
gates_pointer:
        .word 16 * 8 - 1
        .long GATES
