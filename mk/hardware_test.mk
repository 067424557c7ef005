# The guests of tests/system/station_test.c: the images' own objects behind a stand-in for firmware.

STATION_GUEST_SOURCES := tests/station/start.asm tests/station/guest.c core/text.c core/stb_sprintf.c \
	arch/libc/string.c arch/model/workload.c arch/model/facts.c $(addprefix arch/hw/,access.c alarm.c apic.c journal.c \
	board/io.c paging.c pmi.c rescue.c stage.c station.c trap_entry.asm traps.c window.c window_block.asm workloads/routines.c \
	workloads/workloads.asm)

$(BUILD)/tests/station32.elf: $(STATION_GUEST_SOURCES:%=$(BUILD)/firmware32/%.o)
$(BUILD)/tests/station64.elf: $(STATION_GUEST_SOURCES:%=$(BUILD)/firmware64/%.o)

# QEMU's Multiboot loader takes only 32-bit ELF files.
$(BUILD)/tests/station%.elf: linker/multiboot.ld
	@mkdir -p $(@D)
	$(CC) -m$* -nostdlib -static -no-pie -Wl,--build-id=none,-z,noexecstack -T $< -o $@ $(filter %.o,$^) -lgcc
	objcopy -O elf32-i386 $@

$(BUILD)/tests/system/station_test: $(BUILD)/tests/station32.elf $(BUILD)/tests/station64.elf \
	$(BUILD)/sanitized/arch/model/workload.o
$(BUILD)/lint/tests/station/%: LINT_CFLAGS = $(FIRMWARE_CFLAGS) $(FIRMWARE_CFLAGS_64)

# Parts of the board that run on the host too.
$(BUILD)/tests/unit/uart_test: $(BUILD)/sanitized/arch/hw/board/uart.o
$(BUILD)/tests/unit/madt_test: $(addprefix $(BUILD)/sanitized/arch/hw/board/,acpi.o madt.o)
