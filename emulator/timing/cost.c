#include "emulator/timing/cost.h"

#include <glib.h>

struct cost {
    uint8_t uops, ports;
    uint16_t latency;
    bool serializes;
    uint8_t signal, effect;
};

#define MICROCODE(uops, latency, signal, effect)              \
    {                                                         \
        uops, PORTS_ARITHMETIC, latency, true, signal, effect \
    }
#define M(name) ZYDIS_MNEMONIC_##name

static const struct {
    uint16_t mnemonics[6];
    struct cost cost;
} by_mnemonic[] = {
    {{M(NOP), M(ENDBR32), M(ENDBR64)}, {.uops = 1, .signal = SIGNAL_NOPS}},
    {{M(LEA)}, {.uops = 1, .ports = PORTS_LEA, .latency = 1}},
    {{M(SHL), M(SHR), M(SAR), M(ROL), M(ROR), M(BT)}, {.uops = 1, .ports = PORTS_SHIFT, .latency = 1}},
    {{M(ADC), M(SBB), M(XADD), M(XCHG), M(BSWAP), M(LEAVE)}, {.uops = 2, .ports = PORTS_ARITHMETIC, .latency = 2}},
    {{M(POPCNT), M(BSF), M(BSR), M(LZCNT), M(TZCNT), M(CRC32)}, {.uops = 1, .ports = PORT(1), .latency = 3}},
    {{M(IMUL), M(MUL), M(MULX)}, {.uops = 1, .ports = PORT(1), .latency = 3, .signal = SIGNAL_MULTIPLIES}},
    {{M(DIV), M(IDIV)}, MICROCODE(9, 24, SIGNAL_DIVIDES, EFFECT_NONE)},
    {{M(LOOP), M(LOOPE), M(LOOPNE)}, {.uops = 4, .ports = PORTS_ARITHMETIC, .latency = 1}},
    {{M(PAUSE)}, MICROCODE(5, 0, SIGNAL_PAUSES, EFFECT_NONE)},
    {{M(CPUID)}, MICROCODE(30, 100, SIGNAL_CPUIDS, EFFECT_NONE)},
    {{M(RDTSC), M(RDTSCP), M(RDPMC)}, MICROCODE(16, 22, SIGNAL_NONE, EFFECT_NONE)},
    {{M(RDMSR), M(WRMSR), M(HLT), M(MONITOR), M(MWAIT)}, MICROCODE(30, 90, SIGNAL_NONE, EFFECT_NONE)},
    {{M(LFENCE), M(SFENCE), M(CLI), M(STI)}, MICROCODE(2, 4, SIGNAL_NONE, EFFECT_NONE)},
    {{M(MFENCE), M(POPFQ), M(POPFD)}, MICROCODE(3, 24, SIGNAL_NONE, EFFECT_NONE)},
    {{M(CLFLUSH), M(CLFLUSHOPT)}, MICROCODE(4, 40, SIGNAL_NONE, EFFECT_FLUSH_LINE)},
    {{M(WBINVD), M(INVD)}, MICROCODE(100, 20000, SIGNAL_NONE, EFFECT_FLUSH_CACHES)},
    {{M(INVLPG)}, MICROCODE(30, 150, SIGNAL_TLB_FLUSHES, EFFECT_FLUSH_PAGE)},
    {{M(IN), M(OUT)}, MICROCODE(40, 1000, SIGNAL_NONE, EFFECT_PORT)},
};

static const struct cost arithmetic = {.uops = 1, .ports = PORTS_ARITHMETIC, .latency = 1};
static const struct cost near_branch = {.uops = 1, .ports = PORTS_BRANCH, .latency = 1};
static const struct cost system_flow = MICROCODE(24, 60, SIGNAL_NONE, EFFECT_NONE);
static const struct cost new_page_tables = MICROCODE(40, 200, SIGNAL_TLB_FLUSHES, EFFECT_FLUSH_TLB);
static const struct cost string_start = MICROCODE(8, 15, SIGNAL_NONE, EFFECT_NONE);
static const struct cost locked = MICROCODE(5, 14, SIGNAL_LOCKS, EFFECT_NONE);
static const struct cost vector_other = {.uops = 1, .ports = PORTS_VECTOR, .latency = 1};

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return true;
    return false;
}

/* The mnemonic's last two letters give the format of SSE and AVX arithmetic. */
static uint8_t float_signal(const char *name, const ZydisDecodedInstruction *decoded)
{
    bool wide = decoded->avx.vector_length > 128;
    if (decoded->meta.category == ZYDIS_CATEGORY_X87_ALU)
        return SIGNAL_FP_X87;
    if (g_str_has_suffix(name, "ss"))
        return SIGNAL_FP_SCALAR_SINGLE;
    if (g_str_has_suffix(name, "sd"))
        return SIGNAL_FP_SCALAR_DOUBLE;
    if (g_str_has_suffix(name, "ps"))
        return wide ? SIGNAL_FP_256_SINGLE : SIGNAL_FP_128_SINGLE;
    return wide ? SIGNAL_FP_256_DOUBLE : SIGNAL_FP_128_DOUBLE;
}

static void apply(struct instruction *instruction, const struct cost *cost)
{
    instruction->uops = cost->uops;
    instruction->ports = cost->ports;
    instruction->latency = cost->latency;
    instruction->serializes = cost->serializes;
    instruction->signals[SIGNAL_OF_OPERATION] = cost->signal;
    instruction->effect = cost->effect;
}

static void assign_vector(struct instruction *instruction, const ZydisDecodedInstruction *decoded)
{
    static const char *const divides[] = {"div", "sqrt", "idiv", NULL};
    static const char *const others[] = {"add", "sub",  "mul",  "min",  "max",  "hadd", "hsub",  "rcp",   "rsqrt",
                                         "dp",  "iadd", "isub", "imul", "madd", "msub", "nmadd", "nmsub", NULL};
    const char *name = ZydisMnemonicGetString(decoded->mnemonic);
    name += name[0] == 'v';
    name += name[0] == 'f';

    if (starts_with_any(name, divides))
        apply(instruction, &(struct cost){1, PORT(0), 14, true, float_signal(name, decoded), EFFECT_NONE});
    else if (starts_with_any(name, others))
        apply(instruction, &(struct cost){1, PORTS_FLOAT, 4, false, float_signal(name, decoded), EFFECT_NONE});
    else
        apply(instruction, &vector_other);

    if (name[0] == 'p' && decoded->meta.category != ZYDIS_CATEGORY_X87_ALU)
        instruction->signals[SIGNAL_OF_OPERATION] = SIGNAL_VECTOR_INTEGER;
    if (instruction->serializes)
        instruction->signals[SIGNAL_OF_VECTOR_DIVIDE] = SIGNAL_DIVIDES;
    if (decoded->meta.category == ZYDIS_CATEGORY_X87_ALU)
        instruction->signals[SIGNAL_OF_EXTENSION] = SIGNAL_X87_INSTRUCTIONS;
    else if (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX)
        instruction->signals[SIGNAL_OF_EXTENSION] = SIGNAL_AVX_INSTRUCTIONS;
}

static bool is_vector(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands)
{
    for (unsigned i = 0; i < decoded->operand_count; i++) {
        ZydisRegisterClass class =
            operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER ? ZydisRegisterGetClass(operands[i].reg.value) : 0;
        if (class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_MMX)
            return true;
    }
    return decoded->meta.category == ZYDIS_CATEGORY_X87_ALU;
}

static const struct cost *scalar_cost(const struct instruction *instruction, const ZydisDecodedInstruction *decoded,
                                      const ZydisDecodedOperand *operands)
{
    for (size_t row = 0; row < G_N_ELEMENTS(by_mnemonic); row++)
        for (size_t i = 0; i < G_N_ELEMENTS(by_mnemonic[row].mnemonics) && by_mnemonic[row].mnemonics[i]; i++)
            if (by_mnemonic[row].mnemonics[i] == decoded->mnemonic)
                return &by_mnemonic[row].cost;
    if (decoded->mnemonic == M(MOV) && operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        operands[0].reg.value == ZYDIS_REGISTER_CR3)
        return &new_page_tables;
    if (instruction->branch >= BRANCH_FAR || (decoded->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED))
        return &system_flow;
    if (instruction->repeats)
        return &string_start;
    return instruction->branch ? &near_branch : &arithmetic;
}

static bool only_moves_data(const ZydisDecodedInstruction *decoded)
{
    ZydisInstructionCategory category = decoded->meta.category;
    return (category == ZYDIS_CATEGORY_DATAXFER && decoded->mnemonic != M(XCHG)) || category == ZYDIS_CATEGORY_PUSH ||
           category == ZYDIS_CATEGORY_POP;
}

void cost_assign(struct instruction *instruction, const ZydisDecodedInstruction *decoded,
                 const ZydisDecodedOperand *operands)
{
    if (is_vector(decoded, operands))
        assign_vector(instruction, decoded);
    else
        apply(instruction, scalar_cost(instruction, decoded, operands));

    if (only_moves_data(decoded) && !instruction->serializes) {
        if (instruction->loads || instruction->stores)
            instruction->latency = instruction->uops = 0;
        else
            instruction->is_move = decoded->operand_count == 2 && operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER;
    }
    if (instruction->locked)
        apply(instruction, &locked);
}
