#include "support/sections.h"

#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace f90cuda::runtime {
namespace {

class BinaryFile {
public:
  explicit BinaryFile(const std::string &path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (struct stat status{}; fstat(file_, &status) == 0) size_ = status.st_size;
  }
  ~BinaryFile() {
    if (file_ >= 0) close(file_);
  }
  BinaryFile(const BinaryFile &) = delete;
  BinaryFile &operator=(const BinaryFile &) = delete;

  /// Empty unless the file has them all.
  std::string bytes(std::uint64_t offset, std::uint64_t count) const {
    std::string text(count <= size_ ? count : 0, '\0');
    return pread(file_, text.data(), text.size(), static_cast<off_t>(offset)) == std::ssize(text) ? text : "";
  }
  template <class Record> Record recordAt(std::uint64_t offset) const {
    Record record{};
    const std::string text = bytes(offset, sizeof record);
    std::memcpy(&record, text.data(), text.size());
    return record;
  }

private:
  int file_;
  std::uint64_t size_ = 0;
};

} // namespace

std::string readSection(const std::string &path, std::string_view name) {
  const BinaryFile file(path);
  const auto header = file.recordAt<Elf64_Ehdr>(0);
  const auto sectionAt = [&](int index) {
    return file.recordAt<Elf64_Shdr>(header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const Elf64_Shdr table = sectionAt(header.e_shstrndx);
  const std::string names = file.bytes(table.sh_offset, table.sh_size);
  for (int index = 0; index < header.e_shnum; ++index)
    if (const Elf64_Shdr section = sectionAt(index);
        section.sh_name < names.size() && name == &names[section.sh_name])
      return file.bytes(section.sh_offset, section.sh_size);
  return "";
}

} // namespace f90cuda::runtime
