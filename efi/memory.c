/* Pages from the firmware. */
#include "efi/uefi.h"

#include <string.h>

/* Every disk driver can reach a buffer below 4 GiB, but the CPUs of a large machine need more than is there. */
void *uefi_allocate(size_t size)
{
    EFI_PHYSICAL_ADDRESS address = UINT32_MAX;
    UINTN pages = EFI_SIZE_TO_PAGES(size);
    if (EFI_ERROR(boot_services->AllocatePages(AllocateMaxAddress, EfiLoaderData, pages, &address)) &&
        EFI_ERROR(boot_services->AllocatePages(AllocateAnyPages, EfiLoaderData, pages, &address)))
        return NULL;
    return memset((void *)(uintptr_t)address, 0, size);
}

void uefi_release(void *block, size_t size)
{
    (void)boot_services->FreePages((uintptr_t)block, EFI_SIZE_TO_PAGES(size));
}
