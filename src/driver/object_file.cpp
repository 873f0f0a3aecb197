#include "driver/object_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

namespace f90cuda::driver {
namespace {

namespace elf = llvm::ELF;
using ElfFile = llvm::object::ELF64LEFile;

struct Unreadable {};

template <class T> T checked(llvm::Expected<T> result) {
  if (result) return std::move(*result);
  llvm::consumeError(result.takeError());
  throw Unreadable{};
}

void addSymbols(const ElfFile &file, const ElfFile::Elf_Shdr &table, ObjectSummary &summary) {
  const llvm::StringRef names = checked(file.getStringTableForSymtab(table));
  for (const auto &symbol : checked(file.symbols(&table))) {
    if (symbol.getBinding() == elf::STB_LOCAL) continue;
    const std::string name = checked(symbol.getName(names)).str();
    if (symbol.isUndefined()) {
      summary.undefined.insert(name);
    } else if (symbol.getType() == elf::STT_FUNC) {
      summary.functions.insert(name);
      if (symbol.getBinding() == elf::STB_WEAK) summary.weakFunctions.insert(name);
    } else {
      summary.data.insert(name);
      // COMMON has one of the reserved section numbers.
      summary.sharesStorage |= symbol.st_shndx >= elf::SHN_LORESERVE ||
                               (checked(file.getSection(symbol.st_shndx))->sh_flags & elf::SHF_WRITE) != 0;
    }
  }
}

ElfFile openElf(llvm::StringRef contents) {
  if (!contents.starts_with(elf::ElfMagic) ||
      llvm::object::getElfArchType(contents) !=
          std::pair<unsigned char, unsigned char>(elf::ELFCLASS64, elf::ELFDATA2LSB))
    throw Unreadable{};
  return checked(ElfFile::create(contents));
}

ObjectSummary summarize(llvm::StringRef contents) {
  // The members of an archive are not aligned as the reader needs.
  const std::unique_ptr<llvm::MemoryBuffer> aligned = llvm::MemoryBuffer::getMemBufferCopy(contents);
  const ElfFile file = openElf(aligned->getBuffer());
  if (file.getHeader().e_type != elf::ET_REL) throw Unreadable{};
  ObjectSummary summary;
  for (const auto &section : checked(file.sections())) {
    const llvm::StringRef name = checked(file.getSectionName(section));
    if (name.starts_with(".gnu.lto_")) throw Unreadable{};
    summary.carriesHalves |= name.starts_with(halvesPrefix);
    summary.hasWaitingLoops |= name.starts_with(waitingPrefix);
    if (name.starts_with(storedPrefix)) summary.storedTags.emplace_back(name.substr(storedPrefix.size()));
    summary.runsAtStart |=
        name.starts_with(".init") || name.starts_with(".preinit") || name.starts_with(".ctors");
    summary.runsAtExit |= name.starts_with(".fini") || name.starts_with(".dtors");
    if (section.sh_flags & elf::SHF_WRITE) summary.writableBytes += section.sh_size;
    if (section.sh_type == elf::SHT_SYMTAB) addSymbols(file, section, summary);
  }
  return summary;
}

/// Calls `visit` with the file, or with each member if it is an archive. Returns whether it is.
template <class Visit> bool forEachObject(const std::string &path, Visit visit) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) throw Unreadable{};
  const llvm::StringRef contents = (*file)->getBuffer();
  if (!contents.starts_with(llvm::object::ArchiveMagic) &&
      !contents.starts_with(llvm::object::ThinArchiveMagic)) {
    visit(contents);
    return false;
  }
  const std::unique_ptr<llvm::object::Archive> archive = checked(llvm::object::Archive::create(**file));
  llvm::Error error = llvm::Error::success();
  std::vector<llvm::object::Archive::Child> members;
  for (const llvm::object::Archive::Child &member : archive->children(error)) members.push_back(member);
  if (llvm::errorToBool(std::move(error))) throw Unreadable{};
  for (const llvm::object::Archive::Child &member : members) visit(checked(member.getBuffer()));
  return true;
}

template <class Edit> void editSymbols(std::string &object, Edit edit) {
  try {
    const ElfFile file = openElf(object);
    for (const auto &section : checked(file.sections())) {
      if (section.sh_type != elf::SHT_SYMTAB) continue;
      const llvm::StringRef names = checked(file.getStringTableForSymtab(section));
      for (const auto &symbol : checked(file.symbols(&section)))
        edit(const_cast<ElfFile::Elf_Sym &>(symbol), checked(symbol.getName(names)));
    }
  } catch (const Unreadable &) {
    throw std::runtime_error("a tool wrote an object file that is not 64-bit ELF");
  }
}

} // namespace

ObjectContents readObjects(const std::string &path) {
  try {
    ObjectContents contents;
    contents.isArchive =
        forEachObject(path, [&](llvm::StringRef object) { contents.objects.emplace_back(object); });
    return contents;
  } catch (const Unreadable &) {
    return {};
  }
}

std::optional<ObjectSummary> summarizeObject(std::string_view object) {
  try {
    return summarize(object);
  } catch (const Unreadable &) {
    return std::nullopt;
  }
}

std::optional<std::string> sectionOf(const std::string &object, const std::string &name) {
  try {
    const ElfFile file = openElf(object);
    for (const auto &section : checked(file.sections()))
      if (checked(file.getSectionName(section)) == name)
        return llvm::toStringRef(checked(file.getSectionContents(section))).str();
    return std::nullopt;
  } catch (const Unreadable &) {
    return std::nullopt;
  }
}

std::optional<std::vector<ObjectSummary>> summarizeObjects(const std::string &path) {
  try {
    std::vector<ObjectSummary> summaries;
    const bool isArchive =
        forEachObject(path, [&](llvm::StringRef object) { summaries.push_back(summarize(object)); });
    for (ObjectSummary &summary : summaries) summary.inArchive = isArchive;
    return summaries;
  } catch (const Unreadable &) {
    return std::nullopt;
  }
}

void makeCommonsExternal(std::string &object, std::string_view prefix) {
  editSymbols(object, [&](ElfFile::Elf_Sym &symbol, std::string_view name) {
    if (!symbol.isCommon() || !name.starts_with(prefix)) return;
    symbol.st_shndx = elf::SHN_UNDEF;
    symbol.st_value = 0;
    symbol.st_size = 0;
    symbol.setType(elf::STT_NOTYPE);
    symbol.setVisibility(elf::STV_DEFAULT); // Even under -fvisibility=hidden.
  });
}

void renameLargeCommonSection(std::string &object) {
  try {
    const ElfFile file = openElf(object);
    for (const auto &section : checked(file.sections()))
      if (const llvm::StringRef name = checked(file.getSectionName(section)); name == "LARGE_COMMON")
        object[name.data() - object.data()] = 'l';
  } catch (const Unreadable &) {
    return;
  }
}

void makeWeak(std::string &object, std::string_view name) {
  editSymbols(object, [&](ElfFile::Elf_Sym &symbol, std::string_view itsName) {
    if (itsName == name) symbol.setBinding(elf::STB_WEAK);
  });
}

} // namespace f90cuda::driver
