/* Pages from the firmware. */
#include "efi/uefi.h"

#include <string.h>

/*
 * The first blocks, among them the buffers of files, come from below 4 GiB, which every disk driver can reach. A large
 * machine's CPUs need more than is there, and must leave the firmware some.
 */
enum { LOW_MEMORY_SHARE = 256 << 20 };

static size_t taken;

void *uefi_allocate(size_t size)
{
    EFI_PHYSICAL_ADDRESS address = UINT32_MAX;
    UINTN pages = EFI_SIZE_TO_PAGES(size);
    bool is_low = size <= LOW_MEMORY_SHARE && taken <= LOW_MEMORY_SHARE - size &&
                  !EFI_ERROR(boot_services->AllocatePages(AllocateMaxAddress, EfiLoaderData, pages, &address));
    if (!is_low && EFI_ERROR(boot_services->AllocatePages(AllocateAnyPages, EfiLoaderData, pages, &address)))
        return NULL;
    taken += size;
    return memset((void *)(uintptr_t)address, 0, size);
}

void uefi_release(void *block, size_t size)
{
    taken -= size;
    (void)boot_services->FreePages((uintptr_t)block, EFI_SIZE_TO_PAGES(size));
}
