// What becomes of the diagonal when entries are dropped: the options that calls take last.
#pragma once

namespace winnow::sparse {

enum class Diagonal { like_others, kept, lumped };

template <Diagonal>
struct DiagonalOption {};

/// Stored diagonal entries stay, whatever their values. None is added.
inline constexpr DiagonalOption<Diagonal::kept> keep_diagonal{};

/// Each diagonal entry becomes the true sum of itself and its row's dropped entries, rounded once.
/// A row that drops entries and stores no diagonal entry gets one.
inline constexpr DiagonalOption<Diagonal::lumped> lump_onto_diagonal{};

}  // namespace winnow::sparse
