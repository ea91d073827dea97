#pragma once

#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmdata/dcxfer.h>

namespace voxwright {

/// Whether the pixels are stored in fragments, as compressed ones are.
inline bool is_encapsulated(E_TransferSyntax syntax) {
#if OFFIS_DCMTK_VERSION_NUMBER >= 369
    return DcmXfer(syntax).usesEncapsulatedFormat();
#else
    return DcmXfer(syntax).isEncapsulated();
#endif
}

}  // namespace voxwright
