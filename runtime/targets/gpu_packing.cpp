// Packs many small pieces on the GPU, so that they cross the bus in one copy.
#include "targets/gpu.h"

namespace f90cuda::runtime {
namespace {

/// The work of one block.
struct Move {
  Address from;
  Address to;
  std::uint64_t bytes;
};

constexpr unsigned blockThreads = 32;
constexpr std::size_t longestMove = kibibyte;
constexpr std::size_t mostMoves = Target::mostPieces + Target::mostPackedBytes / longestMove;

// In PTX, because this part of the runtime is built without nvcc. It stands for:
//   const Move move = moves[blockIdx.x];
//   for (size_t at = threadIdx.x; at < move.bytes; at += 32) move.to[at] = move.from[at];
constexpr const char *kernelText = R"(
.version 6.0
.target sm_60
.address_size 64
.visible .entry copy_pieces(.param .u64 moves) {
  .reg .pred %done;
  .reg .b16 %byte;
  .reg .b32 %number;
  .reg .b64 %move, %from, %to, %bytes, %at, %address;
  ld.param.u64 %move, [moves];
  mov.u32 %number, %ctaid.x;
  mad.wide.u32 %move, %number, 24, %move;
  ld.u64 %from, [%move];
  ld.u64 %to, [%move+8];
  ld.u64 %bytes, [%move+16];
  mov.u32 %number, %tid.x;
  cvt.u64.u32 %at, %number;
next:
  setp.ge.u64 %done, %at, %bytes;
  @%done ret;
  add.u64 %address, %from, %at;
  ld.u8 %byte, [%address];
  add.u64 %address, %to, %at;
  st.u8 [%address], %byte;
  add.u64 %at, %at, 32;
  bra next;
}
)";
static_assert(sizeof(Move) == 24);

std::size_t totalBytes(std::span<const Span> pieces) {
  std::size_t bytes = 0;
  for (const Span piece : pieces) bytes += sizeOf(piece);
  return bytes;
}

} // namespace

bool GpuTarget::canPack() {
  if (packingMemory_ || cannotPack_) return !cannotPack_;
  packingModule_.image = kernelText;
  std::string problem;
  const Loading loading = load(packingModule_, problem);
  cannotPack_ = loading == Loading::Impossible;
  if (loading == Loading::Done)
    packingMemory_ = allocate(roundUp(mostPackedBytes + mostMoves * sizeof(Move), alignment));
  return packingMemory_ != nullptr;
}

bool GpuTarget::movePieces(std::span<const Span> pieces, std::intptr_t shift, bool unpacks) {
  std::vector<Move> moves;
  moves.reserve(pieces.size());
  Address packed = addressOf(packingMemory_);
  for (const Span piece : pieces)
    for (Address first = piece.begin; first < piece.end; first += longestMove) {
      const std::size_t bytes = std::min(longestMove, piece.end - first);
      moves.push_back(unpacks ? Move{packed, first + shift, bytes} : Move{first + shift, packed, bytes});
      packed += bytes;
    }
  void *table = static_cast<char *>(packingMemory_) + mostPackedBytes;
  upload(table, moves.data(), moves.size() * sizeof(Move));
  void *arguments[] = {static_cast<void *>(&table)};
  return tryLaunch(packingKernel_, {{static_cast<unsigned>(moves.size()), 1, 1}, {blockThreads, 1, 1}},
                   arguments);
}

void GpuTarget::uploadPieces(std::span<const Span> pieces, std::intptr_t shift, const char *packed) {
  if (canPack()) {
    upload(packingMemory_, packed, totalBytes(pieces));
    if (movePieces(pieces, shift, true)) return;
  }
  Target::uploadPieces(pieces, shift, packed);
}

void GpuTarget::downloadPieces(std::span<const Span> pieces, std::intptr_t shift, char *packed) {
  if (canPack() && movePieces(pieces, shift, false))
    download(packed, packingMemory_, totalBytes(pieces));
  else
    Target::downloadPieces(pieces, shift, packed);
}

} // namespace f90cuda::runtime
