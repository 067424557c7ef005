/* The PCI function and the table through which software finds the uncore boxes from Sapphire Rapids on. */
#include "emulator/guest.h"
#include "emulator/pcu/pcu.h"

enum { ENTRY_WORDS = 4, UNITS = 3, BOX_TYPE_UBOX = 11, BOX_TYPE_PCU = 4 };

static const struct guest_pci_word configuration[] = {
    {0x00, 0x09a78086},  /* Intel's device 09a7 */
    {0x08, 0x08800000},  /* the class "other system peripheral" */
    {0x34, 0x40},        /* where the capabilities start */
    {0x40, 0x00920010},  /* PCI Express, as an endpoint within the root complex */
    {0x100, 0x00010023}, /* the extended capability that a vendor defines */
    {0x104, 0x01008086}, /* its length and its vendor */
    {0x108, 1},          /* it is that of PMON */
    {0x10c, 0},          /* the BAR that holds the table */
    {0},
};

void pcu_plug_discovery(const struct machine *machine)
{
    const struct pcu_model *model = machine->uncore;
    if (!model->discovered)
        return;

    /* The other units are empty slots, which are all zeros or all ones. */
    static uint64_t table[1 + UNITS][ENTRY_WORDS] = {[3] = {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    table[0][0] = BOX_TYPE_UBOX | ENTRY_WORDS << 8 | UNITS << 16;
    table[0][1] = model->global;
    table[2][0] = PCU_COUNTERS | (model->control - model->box) << 8 | PCU_WIDTH << 16 |
                  (model->counter - model->box) << 24 | (uint64_t)(model->status - model->box) << 32;
    table[2][1] = model->box;
    table[2][2] = BOX_TYPE_PCU;
    guest_add_pci_function(configuration, table, sizeof table);
}
