#include "harness/machines/kernel/RamDisk.h"

#include "harness/machines/kernel/init/Protocol.h"

#include <sys/stat.h>

namespace bpfhunt {

std::string makeRamDisk(StringRef Init) {
  constexpr unsigned SerialMajor = 4, SecondPort = 65;
  std::string Bytes;
  size_t Inodes = 0;
  // An entry in the "newc" format.
  auto Add = [&](StringRef Path, unsigned Mode, StringRef Content,
                 unsigned Major = 0, unsigned Minor = 0) {
    std::string Name = Path.str() + '\0';
    Bytes += "070701";
    for (size_t Field : std::initializer_list<size_t>{
             ++Inodes, Mode, /*uid*/ 0, /*gid*/ 0, /*links*/ 1, /*time*/ 0,
             Content.size(), /*device*/ 0, 0, Major, Minor, Name.size(),
             /*checksum*/ 0})
      Bytes += formatv("{0:x-8}", Field);
    for (StringRef Part : {StringRef(Name), Content})
      Bytes.append(Part).resize(llvm::alignTo(Bytes.size(), 4));
  };
  Add("init", S_IFREG | 0755, Init);
  Add(GUEST_BELL_PORT, S_IFCHR | 0600, "", SerialMajor, SecondPort);
  Add("TRAILER!!!", 0, "");
  return Bytes;
}

} // namespace bpfhunt
