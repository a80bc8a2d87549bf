// Runs the tests on every rank, counts their collectives through MPI's profiling interface, and
// tests the agreement that all calls share.
#include "mpi_support.hpp"

#include <catch2/catch_session.hpp>

#include <winnow/detail/mpi/collective.hpp>

namespace {

void count_message(int count, MPI_Datatype type) {
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  ++test::traffic.messages;
  test::traffic.bytes += test::Index{count} * bytes;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  count_message(count, type);
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Exscan(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  count_message(count, type);
  return PMPI_Exscan(from, to, count, type, op, comm);
}

int MPI_Reduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm) {
  count_message(count, type);
  return PMPI_Reduce(from, to, count, type, op, root, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  count_message(count, type);
  return PMPI_Bcast(data, count, type, root, comm);
}
// NOLINTEND(readability-identifier-naming)

namespace test {

/// A collective call that runs `step` and then agrees.
template <class Step>
void probe(MPI_Comm comm, const Step& step, const char* name = "winnow::mpi::probe") {
  winnow::detail::collectively<Host>(name, comm, [&](const auto& /*call*/, auto& ranks) {
    step();
    ranks.agree();
  });
}

std::string message_on(MPI_Comm comm) {
  return message_of<std::logic_error>([&] { probe(comm, [] {}); });
}

/// Throws on the last rank alone, and returns what arrives.
template <class Arrives, class Thrown>
std::string shared_message(const Thrown& thrown) {
  return message_of<Arrives>([&] {
    probe(world, [&] {
      if (rank_in() == last_rank()) throw Thrown(thrown);
    });
  });
}

TEST_CASE("An exception on one rank keeps its type and message on all") {
  const std::string start = failed_on(last_rank(), "probe");
  CHECK(shared_message<std::invalid_argument>(std::invalid_argument("a")) == start + "a");
  CHECK(shared_message<std::out_of_range>(std::out_of_range("b")) == start + "b");
  CHECK(shared_message<std::length_error>(std::length_error("c")) == start + "c");
  CHECK(shared_message<std::bad_alloc>(std::bad_alloc()) == start + std::bad_alloc().what());
  CHECK(shared_message<std::runtime_error>(std::domain_error("d")) == start + "d");
  CHECK(shared_message<std::runtime_error>(7).starts_with(start));
  CHECK(shared_message<std::runtime_error>(std::runtime_error(std::string(5000, 'e'))) ==
        start + std::string(1019, 'e'));
}

TEST_CASE("The lowest rank that fails decides the exception") {
  const int lowest = ranks_in() / 2;
  const auto fail = [&] {
    if (rank_in() == lowest) throw std::out_of_range("first");
    if (rank_in() > lowest) throw std::invalid_argument("later");
  };
  CHECK(message_of<std::out_of_range>([&] { probe(world, fail); }) ==
        failed_on(lowest, "probe") + "first");
}

TEST_CASE("Ranks that call different functions are refused") {
  const char* name = rank_in() == 0 ? "one" : "other";
  const auto nothing = [] {};
  CHECK(message_of([&] { probe(world, nothing, name); }) ==
        (ranks_in() == 1
             ? "nothing was thrown"
             : std::string(name) + ": the function called differs between rank 0 and rank 1"));
}

TEST_CASE("A null communicator and an intercommunicator are refused") {
  CHECK(message_on(MPI_COMM_NULL) == "winnow::mpi::probe: the communicator is MPI_COMM_NULL");
  if (ranks_in() == 1) return;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Comm_split(world, rank_in() % 2, 0, &half);
  MPI_Intercomm_create(half, 0, world, 1 - rank_in() % 2, 0, &bridge);
  CHECK(message_on(bridge) == "winnow::mpi::probe: the communicator is an intercommunicator");
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
}

bool refuses_without_mpi() {
  const std::string message = message_on(world);
  if (message.ends_with("call it between MPI_Init and MPI_Finalize")) return true;
  std::fprintf(stderr, "A call without MPI gave: %s\n", message.c_str());
  return false;
}

}  // namespace test

int main(int argc, char** argv) {
  const bool refuses_before = test::refuses_without_mpi();
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int status = 0;
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    Catch::Session session;
    // All ranks must take the tests in one order.
    session.configData().runOrder = Catch::TestRunOrder::Declared;
    session.configData().warnings = Catch::WarnAbout::NoAssertions;
    status = session.run(argc, argv);
  }
  MPI_Finalize();
  return refuses_before && test::refuses_without_mpi() ? status : 1;
}
