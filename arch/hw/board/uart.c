#include "arch/hw/board/uart.h"

#include "arch/hw/board/io.h"

enum uart_register {
    DATA,
    INTERRUPT_ENABLE,
    FIFO_CONTROL,
    LINE_CONTROL,
    MODEM_CONTROL,
    LINE_STATUS,
    DIVISOR_LOW = DATA,
    DIVISOR_HIGH = INTERRUPT_ENABLE,
    INTERRUPT_IDENTITY = FIFO_CONTROL,
};

enum {
    FIFO_ENABLE = 0x01,
    FIFO_PRESENT = 0xc0,
    FIFO_SIZE = 16,
    LINE_8N1 = 0x03,
    LINE_DIVISOR_ACCESS = 0x80,
    MODEM_DTR_RTS = 0x03,
    STATUS_DATA_READY = 0x01,
    STATUS_HOLDING_EMPTY = 0x20,
    STATUS_ALL_SENT = 0x40,
    NOTHING_THERE = 0xff,
};

/* A poll takes about a microsecond, and a full FIFO at 300 baud half a second. */
enum { POLL_LIMIT = 8000000 };

static uintptr_t address_of(const struct uart *uart, enum uart_register index)
{
    return (uintptr_t)uart->port.address + index * (uart->port.stride ? uart->port.stride : 1);
}

static uint8_t get(const struct uart *uart, enum uart_register index)
{
    uintptr_t address = address_of(uart, index);
    if (uart->port.stride == sizeof(uint32_t))
        return (uint8_t)mmio_read32(address);
    return uart->port.stride ? mmio_read8(address) : port_read8((uint16_t)address);
}

static void put(const struct uart *uart, enum uart_register index, uint8_t value)
{
    uintptr_t address = address_of(uart, index);
    if (uart->port.stride == sizeof(uint32_t))
        mmio_write32(address, value);
    else if (uart->port.stride)
        mmio_write8(address, value);
    else
        port_write8((uint16_t)address, value);
}

static bool await_status(struct uart *uart, uint8_t status)
{
    for (unsigned poll = 0; uart->working && !(get(uart, LINE_STATUS) & status); poll++)
        uart->working = poll < POLL_LIMIT;
    return uart->working;
}

bool uart_open(struct uart *uart, struct serial_port port)
{
    *uart = (struct uart){.port = port};
    uart->working = port.address == (uintptr_t)port.address && get(uart, LINE_STATUS) != NOTHING_THERE;
    /* What the firmware or the loader was still sending would be garbled by a new speed. */
    if (!await_status(uart, STATUS_ALL_SENT))
        return false;
    if (port.baud) {
        uint32_t divisor = UART_FASTEST_BAUD / port.baud;
        put(uart, LINE_CONTROL, LINE_DIVISOR_ACCESS);
        put(uart, DIVISOR_LOW, (uint8_t)divisor);
        put(uart, DIVISOR_HIGH, (uint8_t)(divisor >> 8));
        put(uart, LINE_CONTROL, LINE_8N1);
    }
    put(uart, INTERRUPT_ENABLE, 0);
    put(uart, FIFO_CONTROL, FIFO_ENABLE);
    put(uart, MODEM_CONTROL, get(uart, MODEM_CONTROL) | MODEM_DTR_RTS);
    uart->burst = (get(uart, INTERRUPT_IDENTITY) & FIFO_PRESENT) == FIFO_PRESENT ? FIFO_SIZE : 1;
    return true;
}

void uart_write(struct uart *uart, const char *bytes, size_t size)
{
    for (size_t sent = 0; sent < size && await_status(uart, STATUS_HOLDING_EMPTY);)
        for (unsigned i = 0; i < uart->burst && sent < size; i++)
            put(uart, DATA, (uint8_t)bytes[sent++]);
    /* A reset or a hang may come next. */
    (void)await_status(uart, STATUS_ALL_SENT);
}

int uart_read(struct uart *uart)
{
    return uart->working && (get(uart, LINE_STATUS) & STATUS_DATA_READY) ? get(uart, DATA) : 0;
}
