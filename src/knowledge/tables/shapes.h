// Tables that are laid out for the eye or for an importer, made plain: each row says all that holds for it.
#pragma once

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Carries down group labels and what variants share, and makes columns of attribute names and values.
void reshape(Sheet& sheet);

}  // namespace warrant::knowledge
