// Marks each byte of a file at which a pattern starts, one bit per byte, then lists the positions.
// Usage: search_text [file pattern]. Without arguments it searches 256 MiB of made-up DNA.
#include "example.hpp"

#include <winnow/compact.hpp>

#include <Kokkos_Bitset.hpp>

#include <filesystem>
#include <fstream>

std::string read_file(const std::string& path) {
  std::string text(std::filesystem::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw std::runtime_error("cannot read " + path);
  }
  return text;
}

std::string made_up_dna() {
  std::string text(std::size_t{256} << 20U, '\0');
  for (Index i = 0; i < std::ssize(text); ++i) text[i] = "ACGT"[static_cast<int>(4 * noise(i))];
  return text;
}

Kokkos::View<const char*> to_device(const std::string& text) {
  const Kokkos::View<char*> view("text", text.size());
  Kokkos::deep_copy(view, Kokkos::View<const char*, Kokkos::HostSpace>(text.data(), text.size()));
  return view;
}

int search_text(const Arguments& arguments) {
  if (!arguments.empty() && (arguments.size() != 2 || arguments[1].empty())) {
    throw std::runtime_error("usage: search_text [file pattern]");
  }
  const std::string host_text = arguments.empty() ? made_up_dna() : read_file(arguments[0]);
  const std::string host_pattern = arguments.empty() ? "GATTACA" : arguments[1];
  const auto text = to_device(host_text);
  const auto pattern = to_device(host_pattern);
  const Index length = std::ssize(host_pattern);
  const Index starts = std::max<Index>(std::ssize(host_text) - length + 1, 0);
  const auto starts_at = KOKKOS_LAMBDA(Index i) {
    Index matched = 0;
    while (matched < length && text(i + matched) == pattern(matched)) ++matched;
    return matched == length;
  };

  const Exec exec;
  Kokkos::View<Index*> positions;
  const double winnow_ms = milliseconds([&] {
    const auto mask = winnow::make_mask(exec, winnow::computed(starts, starts_at));
    positions = winnow::find_indices(exec, mask);
  });

  // A Bitset holds fewer than 2^32 bits, so by hand only the first 2 GiB are searched.
  const auto bits = static_cast<unsigned>(std::min(starts, Index{1} << 31));
  const Kokkos::View<Index*> scanned("scanned", positions.size());
  Kokkos::Bitset<Exec> bitset(bits);
  const auto mark = KOKKOS_LAMBDA(Index i) {
    if (starts_at(i)) bitset.set(i);
  };
  const auto list = KOKKOS_LAMBDA(Index i, Index & slot, bool final) {
    if (!bitset.test(i)) return;
    if (final) scanned(slot) = i;
    ++slot;
  };
  const double usual_ms = milliseconds([&] {
    bitset.clear();
    Kokkos::parallel_for(Range(0, bits), mark);
    Kokkos::parallel_scan(Range(0, bits), list);
  });

  std::vector<Index> expected;
  for (auto at = host_text.find(host_pattern); at != std::string::npos;
       at = host_text.find(host_pattern, at + 1)) {
    expected.push_back(static_cast<Index>(at));
  }
  const auto found = on_host(positions);
  std::printf("\"%s\" occurs %zu times in %zu bytes", host_pattern.c_str(), found.size(),
              host_text.size());
  const std::size_t listed = arguments.empty() ? 5 : found.size();
  for (std::size_t i = 0; i < listed; ++i) std::printf("%s %td", i == 0 ? ", at" : "", found(i));
  std::printf("%s\n", listed < found.size() ? " ..." : "");
  return report(
      winnow_ms, "a Bitset and a scan", usual_ms,
      std::equal(expected.begin(), expected.end(), found.data(), found.data() + found.size()));
}

int main(int argc, char** argv) { return run_example(argc, argv, search_text); }
