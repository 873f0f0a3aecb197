#include "libraries/datatype_map.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <sys/mman.h>

namespace f90cuda::runtime::mpi {

using Attribute = std::intptr_t;
using CopyCallback = void(const Handle *datatype, const Handle *key, const Attribute *extra,
                          const Attribute *in, Attribute *out, std::int32_t *copies, Handle *error);
using DeleteCallback = void(const Handle *datatype, const Handle *key, const Attribute *value,
                            const Attribute *extra, Handle *error);
using CreateKey = void(CopyCallback *, DeleteCallback *, Handle *key, const Attribute *extra, Handle *error);
using GetAttribute = void(const Handle *datatype, const Handle *key, Attribute *value, std::int32_t *found,
                          Handle *error);
using SetAttribute = void(const Handle *datatype, const Handle *key, const Attribute *value, Handle *error);
using Unpack = void(const void *packed, const std::int32_t *bytes, std::int32_t *position, void *items,
                    const std::int32_t *count, const Handle *datatype, const Handle *communicator,
                    Handle *error);
using Initialized = void(std::int32_t *answer, Handle *error);

// NOLINTBEGIN(readability-identifier-naming): gfortran chooses these names.
extern "C" {
[[gnu::weak]] CreateKey pmpi_type_create_keyval_;
[[gnu::weak]] GetAttribute pmpi_type_get_attr_;
[[gnu::weak]] SetAttribute pmpi_type_set_attr_;
[[gnu::weak]] Unpack pmpi_unpack_;
[[gnu::weak]] Initialized pmpi_initialized_;
}
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr char mark = '\xff';
/// A type that spans more is likely to join separate variables.
constexpr std::int64_t longestItem = std::int64_t{4} << 30;

/// MPI_COMM_SELF. Unpacking needs a communicator, and the standard gives no way to ask for one.
std::optional<Handle> ownCommunicator() {
  constexpr Handle inOpenMpi = 1;
  constexpr Handle inMpich = 0x44000001;
  // A program that uses only sessions has none.
  auto *initialized = find(pmpi_initialized_, "pmpi_initialized_");
  std::int32_t hasWorld = 0;
  Handle error = 1;
  if (initialized) initialized(&hasWorld, &error);
  if (error != 0 || hasWorld == 0) return std::nullopt;
  if (dlsym(RTLD_DEFAULT, "ompi_mpi_comm_self")) return inOpenMpi;
  return dlsym(RTLD_DEFAULT, "MPIR_Dup_fn") ? std::optional(inMpich) : std::nullopt;
}

void copyNothing(const Handle * /*datatype*/, const Handle * /*key*/, const Attribute * /*extra*/,
                 const Attribute * /*in*/, Attribute * /*out*/, std::int32_t *copies, Handle *error) {
  *copies = 0;
  *error = 0;
}

void deleteMap(const Handle * /*datatype*/, const Handle * /*key*/, const Attribute *value,
               const Attribute * /*extra*/, Handle *error) {
  delete static_cast<IntervalSet *>(pointerTo(*value));
  *error = 0;
}

class Mapper {
public:
  Mapper() {
    auto *createKey = find(pmpi_type_create_keyval_, "pmpi_type_create_keyval_");
    const Attribute extra = 0;
    Handle error = 1;
    if (communicator_ && createKey && get_ && set_ && unpack_)
      createKey(copyNothing, deleteMap, &key_, &extra, &error);
    works_ = error == 0;
  }

  const IntervalSet *mapOf(Handle datatype, const DatatypeLayout &layout) {
    if (!works_) return nullptr;
    Attribute value = 0;
    std::int32_t found = 0;
    Handle error = 1;
    get_(&datatype, &key_, &value, &found, &error);
    if (error == 0 && found != 0) return static_cast<const IntervalSet *>(pointerTo(value));
    std::unique_ptr<IntervalSet> map = probe(datatype, layout);
    value = static_cast<Attribute>(addressOf(map.get()));
    set_(&datatype, &key_, &value, &error);
    return error == 0 ? map.release() : nullptr;
  }

private:
  /// Only the pages that are marked take memory.
  bool makeRoom(std::size_t bytes) {
    if (bytes <= zeros_.size()) return true;
    if (!zeros_.empty()) munmap(zeros_.data(), zeros_.size());
    void *memory =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    zeros_ = memory == MAP_FAILED ? std::span<char>{} : std::span(static_cast<char *>(memory), bytes);
    return !zeros_.empty();
  }

  std::unique_ptr<IntervalSet> probe(Handle datatype, const DatatypeLayout &layout) {
    const auto length = static_cast<std::size_t>(layout.length);
    if (layout.length > longestItem || !makeRoom(length)) return nullptr;
    const std::vector<char> marks(layout.size, mark);
    const auto bytes = static_cast<std::int32_t>(layout.size);
    const std::int32_t count = 1;
    std::int32_t position = 0;
    Handle error = 1;
    unpack_(marks.data(), &bytes, &position, pointerTo(addressOf(zeros_.data()) - layout.first), &count,
            &datatype, &*communicator_, &error);
    auto map = std::make_unique<IntervalSet>();
    std::int64_t marked = 0;
    char *const end = zeros_.data() + length;
    for (char *next = zeros_.data(); (next = static_cast<char *>(std::memchr(next, mark, end - next)));) {
      const std::size_t run = strnlen(next, end - next);
      const auto first = static_cast<Address>(next - zeros_.data());
      map->add({first, first + run});
      marked += static_cast<std::int64_t>(run);
      next = std::fill_n(next, run, 0);
    }
    // Fewer are marked if the type repeats some, or if the library converts the values.
    return error == 0 && marked == layout.size ? std::move(map) : nullptr;
  }

  GetAttribute *get_ = find(pmpi_type_get_attr_, "pmpi_type_get_attr_");
  SetAttribute *set_ = find(pmpi_type_set_attr_, "pmpi_type_set_attr_");
  Unpack *unpack_ = find(pmpi_unpack_, "pmpi_unpack_");
  std::optional<Handle> communicator_ = ownCommunicator();
  Handle key_ = 0;
  bool works_ = false;
  std::span<char> zeros_;
};

} // namespace

const IntervalSet *mapOf(Handle datatype, const DatatypeLayout &layout) {
  static Mapper mapper;
  return mapper.mapOf(datatype, layout);
}

} // namespace f90cuda::runtime::mpi
