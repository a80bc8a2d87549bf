// The collectives that carry a call's data.
#include <winnow/detail/mpi/ranks.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace winnow::detail {

void Ranks::sum_before(std::int64_t* numbers, int count) {
  check(MPI_Exscan(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_SUM, comm_));
  if (rank_ == 0) std::fill_n(numbers, count, 0);
}

std::int64_t Ranks::sum_before(std::int64_t number) {
  sum_before(&number, 1);
  return number;
}

void Ranks::sum(std::uint32_t* numbers, int count) {
  check(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_UINT32_T, MPI_SUM, comm_));
}

void Ranks::sum(std::uint64_t* numbers, int count) {
  check(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_UINT64_T, MPI_SUM, comm_));
}

void Ranks::sum(double* numbers, int count) {
  // MPI_Allreduce may add in another order on each rank, and so round differently.
  constexpr int root = 0;
  check(MPI_Reduce(rank_ == root ? MPI_IN_PLACE : numbers, rank_ == root ? numbers : nullptr, count,
                   MPI_DOUBLE, MPI_SUM, root, comm_));
  check(MPI_Bcast(numbers, count, MPI_DOUBLE, root, comm_));
}

void Ranks::combine(void* record, std::size_t bytes, MPI_User_function* merge) {
  if (bytes == 0) return;
  // As one element of a type of its own, the record reaches `merge` whole.
  MPI_Datatype type = MPI_DATATYPE_NULL;
  check(MPI_Type_contiguous(static_cast<int>(bytes / sizeof(std::int64_t)), MPI_INT64_T, &type));
  MPI_Op operation = MPI_OP_NULL;
  int status = MPI_Type_commit(&type);
  if (status == MPI_SUCCESS) status = MPI_Op_create(merge, /*commute=*/1, &operation);
  if (status == MPI_SUCCESS) {
    status = MPI_Allreduce(MPI_IN_PLACE, record, 1, type, operation, comm_);
    MPI_Op_free(&operation);
  }
  MPI_Type_free(&type);
  check(status);
}

void Ranks::check(int status) {
  if (status == MPI_SUCCESS) return;
  // Once MPI itself has failed, there is no way to tell the others.
  has_ended_ = true;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  throw std::runtime_error(std::string(call_) + ": MPI failed: " + text);
}

}  // namespace winnow::detail
