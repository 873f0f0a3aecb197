#include "support/loaded_objects.h"

#include "support/lock.h"

namespace f90cuda::runtime {
namespace {

std::string_view withoutFolder(std::string_view path) { return path.substr(path.rfind('/') + 1); }

} // namespace

LoadedObject::LoadedObject(const dl_phdr_info &info, bool isProgram)
    : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum), path_(info.dlpi_name),
      isProgram_(isProgram) {
  for (const Elf64_Phdr &segment : segments_)
    if (segment.p_type == PT_DYNAMIC) dynamic_ = static_cast<Elf64_Dyn *>(pointerTo(base_ + segment.p_vaddr));
}

std::string_view LoadedObject::fileName() const { return withoutFolder(path_); }

bool LoadedObject::hasSegment(unsigned type) const {
  return std::ranges::find(segments_, type, &Elf64_Phdr::p_type) != segments_.end();
}

std::size_t LoadedObject::threadLocalBytes() const {
  const auto found = std::ranges::find(segments_, Elf64_Word{PT_TLS}, &Elf64_Phdr::p_type);
  return found == segments_.end() ? 0 : found->p_memsz;
}

bool LoadedObject::holds(const void *address) const {
  return address && std::ranges::any_of(segments_, [&](const Elf64_Phdr &segment) {
           return segment.p_type == PT_LOAD &&
                  contains(spanAt(pointerTo(base_ + segment.p_vaddr), segment.p_memsz), spanAt(address, 1));
         });
}

Address LoadedObject::entry(Elf64_Sxword tag) const {
  for (const Elf64_Dyn *item = dynamic_; item && item->d_tag != DT_NULL; ++item)
    if (item->d_tag == tag) return item->d_un.d_val;
  return 0;
}

/// The loader adds the base to an address, unless the dynamic section is read-only.
template <class T> const T *LoadedObject::table(Elf64_Sxword tag) const {
  const Address address = entry(tag);
  return static_cast<const T *>(pointerTo(address != 0 && address < base_ ? base_ + address : address));
}

bool LoadedObject::needs(std::string_view library) const {
  const char *strings = table<char>(DT_STRTAB);
  if (!strings || library.empty()) return false;
  for (const Elf64_Dyn *item = dynamic_; item->d_tag != DT_NULL; ++item)
    if (item->d_tag == DT_NEEDED && withoutFolder(strings + item->d_un.d_val).starts_with(library))
      return true;
  return false;
}

bool LoadedObject::importsAny(std::span<const std::string_view> symbols) const {
  const char *strings = table<char>(DT_STRTAB);
  const auto *symbolTable = table<Elf64_Sym>(DT_SYMTAB);
  if (!strings || !symbolTable) return false;
  const auto isWanted = [&](const Elf64_Rela &relocation) {
    const Elf64_Sym &symbol = symbolTable[ELF64_R_SYM(relocation.r_info)];
    return symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL &&
           std::ranges::find(symbols, std::string_view(strings + symbol.st_name)) != symbols.end();
  };
  const auto anyIn = [&](Elf64_Sxword tableTag, Elf64_Sxword sizeTag, std::size_t skipped) {
    const std::span relocations(table<Elf64_Rela>(tableTag), entry(sizeTag) / sizeof(Elf64_Rela));
    return std::ranges::any_of(relocations.subspan(std::min(skipped, relocations.size())), isWanted);
  };
  // The relative relocations come first, are the most, and name no symbol.
  return anyIn(DT_JMPREL, DT_PLTRELSZ, 0) || anyIn(DT_RELA, DT_RELASZ, entry(DT_RELACOUNT));
}

void inspectLoadedObjects(const std::function<void(LoadedObjects)> &inspect) {
  // Ours comes before the loader's everywhere, and allocating below may take it.
  const Lock lock;
  // The loader holds a recursive lock during each visit, so all is done in the first.
  const auto visit = [](dl_phdr_info * /*first*/, std::size_t /*size*/, void *action) {
    const auto add = [](dl_phdr_info *info, std::size_t /*size*/, void *result) {
      auto &found = *static_cast<std::vector<LoadedObject> *>(result);
      found.emplace_back(*info, found.empty());
      return 0;
    };
    std::vector<LoadedObject> objects;
    dl_iterate_phdr(add, &objects);
    (*static_cast<const std::function<void(LoadedObjects)> *>(action))(objects);
    return 1;
  };
  dl_iterate_phdr(visit, const_cast<std::function<void(LoadedObjects)> *>(&inspect));
}

std::uint64_t loaderEvents() {
  std::uint64_t events = 0;
  const auto readFirst = [](dl_phdr_info *library, std::size_t /*size*/, void *result) {
    *static_cast<std::uint64_t *>(result) = library->dlpi_adds + library->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(readFirst, &events);
  return events;
}

bool isStaticallyLinked() {
  bool isStatic = false;
  inspectLoadedObjects([&](LoadedObjects objects) { isStatic = !objects.front().hasSegment(PT_INTERP); });
  return isStatic;
}

} // namespace f90cuda::runtime
