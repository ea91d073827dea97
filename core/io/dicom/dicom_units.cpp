#include "core/io/dicom/dicom_units.hpp"

#include <map>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/stated_details.hpp"

namespace voxwright {

namespace {

/// The standard's defined terms for Rescale Type, Units and Dose Units. Other text is kept.
std::string spelt_for_users(const std::string& term) {
    static const std::map<std::string, std::string> spellings{{"US", ""},
                                                              {"RELATIVE", ""},
                                                              {"GY", "Gy"},
                                                              {"HU_MOD", "HU"},
                                                              {"MGML", "mg/ml"},
                                                              {"PCT", "%"},
                                                              {"PCNT", "%"},
                                                              {"BQML", "Bq/ml"},
                                                              {"GML", "g/ml"},
                                                              {"CM2ML", "cm²/ml"},
                                                              {"CM2", "cm²"},
                                                              {"CNTS", "counts"},
                                                              {"CPS", "counts/s"},
                                                              {"PROPCNTS", ""},
                                                              {"PROPCPS", ""},
                                                              {"1CM", "1/cm"},
                                                              {"MLG", "ml/g"},
                                                              {"MLMING", "ml/min/g"},
                                                              {"MLMINML", "ml/min/ml"},
                                                              {"MLML", "ml/ml"},
                                                              {"MGMINML", "mg/min/ml"},
                                                              {"UMOLML", "µmol/ml"},
                                                              {"UMOLMINML", "µmol/min/ml"},
                                                              {"STDDEV", "SD"}};
    const auto found = spellings.find(term);
    return found != spellings.end() ? found->second : stated_value_unit(term);
}

}  // namespace

std::string dicom_value_unit(const DicomAttributes& attributes) {
    for (const DcmTagKey& tag : {DCM_DoseUnits, DCM_Units, DCM_RescaleType}) {
        if (const std::string term = attributes.utf8_text(tag); !term.empty()) return spelt_for_users(term);
    }
    // A CT image need state its Rescale Type only if that is not HU. Scouts and screenshots have no such scale.
    const bool is_ct_slice = attributes.text(DCM_Modality) == "CT" && !attributes.text(DCM_RescaleIntercept).empty() &&
                             attributes.text(DCM_ImageType).find("LOCALIZER") == std::string::npos;
    return is_ct_slice ? "HU" : "";
}

}  // namespace voxwright
