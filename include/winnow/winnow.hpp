// All of Winnow.
#pragma once

#include <winnow/accumulate.hpp>
#include <winnow/compact.hpp>
#include <winnow/select.hpp>
