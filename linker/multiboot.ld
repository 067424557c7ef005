/* A Multiboot image. Its header must lie in the first 8 KiB of the file. */
ENTRY(bios_start)

PHDRS
{
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS
{
    . = 1M;
    image_start = .;
    .text : { *(.multiboot) . = ALIGN(4096); code_start = .; *(.text .text.*) code_end = .; } :code
    .rodata : { *(.rodata .rodata.*) } :code
    .data ALIGN(4096) : { *(.data .data.*) } :data
    .bss : { *(.bss .bss.* COMMON) } :data
    image_end = .;
    /DISCARD/ : { *(.comment .note.* .eh_frame) }
}
