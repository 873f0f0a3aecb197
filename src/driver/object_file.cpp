#include "driver/object_file.h"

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
      summary.hasWeakFunctions |= symbol.getBinding() == elf::STB_WEAK;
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
    if (checked(file.getSectionName(section)).starts_with(".gnu.lto_")) throw Unreadable{};
    if (section.sh_flags & elf::SHF_WRITE) summary.writableBytes += section.sh_size;
    if (section.sh_type == elf::SHT_SYMTAB) addSymbols(file, section, summary);
  }
  return summary;
}

std::vector<ObjectSummary> summarizeArchive(llvm::MemoryBufferRef contents) {
  const std::unique_ptr<llvm::object::Archive> archive = checked(llvm::object::Archive::create(contents));
  llvm::Error error = llvm::Error::success();
  std::vector<llvm::object::Archive::Child> members;
  for (const llvm::object::Archive::Child &member : archive->children(error)) members.push_back(member);
  if (llvm::errorToBool(std::move(error))) throw Unreadable{};
  std::vector<ObjectSummary> summaries;
  for (const llvm::object::Archive::Child &member : members)
    summaries.emplace_back(summarize(checked(member.getBuffer()))).inArchive = true;
  return summaries;
}

} // namespace

std::optional<std::vector<ObjectSummary>> summarizeObjects(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return std::nullopt;
  try {
    const llvm::StringRef contents = (*file)->getBuffer();
    if (contents.starts_with(llvm::object::ArchiveMagic) ||
        contents.starts_with(llvm::object::ThinArchiveMagic))
      return summarizeArchive(**file);
    return std::vector{summarize(contents)};
  } catch (const Unreadable &) {
    return std::nullopt;
  }
}

void makeCommonsExternal(std::string &object, std::string_view prefix) {
  try {
    const ElfFile file = openElf(object);
    for (const auto &section : checked(file.sections())) {
      if (section.sh_type != elf::SHT_SYMTAB) continue;
      const llvm::StringRef names = checked(file.getStringTableForSymtab(section));
      for (const auto &symbol : checked(file.symbols(&section))) {
        if (!symbol.isCommon() || !checked(symbol.getName(names)).starts_with(prefix)) continue;
        auto &entry = const_cast<ElfFile::Elf_Sym &>(symbol);
        entry.st_shndx = elf::SHN_UNDEF;
        entry.st_value = 0;
        entry.st_size = 0;
        entry.setType(elf::STT_NOTYPE);
        entry.setVisibility(elf::STV_DEFAULT); // Even under -fvisibility=hidden.
      }
    }
  } catch (const Unreadable &) {
    throw std::runtime_error("the linker wrote an object file that is not 64-bit ELF");
  }
}

} // namespace f90cuda::driver
