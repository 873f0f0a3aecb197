#include "driver/unsupported_flags.h"

#include "driver/dialect.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace f90cuda::driver {
namespace {

// The tables are words between blanks. One that ends in `*` stands for all that start with the rest of it.
// They hold the options of GCC 11 to 16 for x86-64.

/// These come first, as exceptions to the two tables that follow.
constexpr std::string_view withoutEffect =
    "-fcheck=array-temps -fcheck=no-all -fcheck=no-array-temps -ffpe-trap= -ffpe-trap=none -fdump-core "
    "-mfpmath=sse -ftrivial-auto-var-init=uninitialized";

constexpr std::string_view changeExecution =
    "-fcheck=* -fbounds-check -ffpe-trap=* -fsanitize=* -fsanitize-coverage=* -ftrapv -fwrapv "
    "-fno-strict-overflow -frounding-math -fsignaling-nans -fno-sign-zero -fno-realloc-lhs -frepack-arrays "
    "-finit-* -ftrivial-auto-var-init=* -fhardened -mfpmath=* -finstrument-functions "
    "-finstrument-functions-once "
    "--coverage -coverage -fprofile-arcs -ftest-coverage -fcondition-coverage -fpath-coverage "
    "-fprofile-generate* -fprofile-use* -fprofile-values -fauto-profile* -fbranch-probabilities "
    "-save-temps* --save-temps* -fdump-* -fstack-usage -fcallgraph-info* -fsave-optimization-record";

constexpr std::string_view changeInterfaces =
    "-fdec* -fd-lines-as-code -fno-pad-source -fmodule-private -fopenacc -fcoarray=lib -funsigned "
    "-freal-4-real-* -freal-8-real-* -finteger-4-integer-8 -fshort-enums -fpack-derived -fpack-struct* "
    "-fno-align-commons -ff2c -fno-underscoring -fsecond-underscore -fleading-underscore "
    "-m16 -m32 -mx32 -mabi=ms -mlong-double-64 -mlong-double-128 -mno-sse -mno-sse2 -mno-80387 "
    "-mgeneral-regs-only -msoft-float -mno-fp-ret-in-387";

/// The preprocessor, folders, optimisation levels, warnings, debugging and reports.
constexpr std::string_view harmlessOthers =
    "-A -C -CC -D -H -I -J -M* -P -U -cpp -cpp=* -nocpp -nostdinc -undef -i* -O* -W* -w -pedantic* -std=* "
    "-g* -d* -p -pg -Q -quiet -version -v --param* -auxbase* -traditional-cpp";

/// Harmless both as -fNAME and as -fno-NAME. So is the opposite of a flag in the tables above.
constexpr std::string_view harmlessF =
    // The language. dialect.cpp tells the front end of those that it needs.
    "fixed-form free-form fixed-line-length-* free-line-length-* d-lines-as-comments preprocessed backslash "
    "default-double-8 default-integer-8 default-real-8 default-real-10 default-real-16 automatic openmp "
    "openmp-simd all-intrinsics allow-argument-mismatch allow-invalid-boz allow-leading-underscore "
    "cray-pointer dollar-ok implicit-none range-check coarray=none coarray=single intrinsic-modules-path "
    "max-array-constructor=* max-identifier-length=* working-directory whole-file "
    // Input and output.
    "backtrace convert=* fpe-summary=* max-subrecord-length=* record-marker=* check-array-temporaries "
    // gfortran's own optimisations.
    "aggressive-function-elimination blas-matmul-limit=* external-blas frontend-* max-stack-var-size=* "
    "protect-parens recursive stack-arrays tail-call-workaround* "
    // Liberties with real arithmetic, which a kernel need not take.
    "fast-math unsafe-math-optimizations associative-math reciprocal-math finite-math-only signed-zeros "
    "trapping-math math-errno cx-* fp-contract=* fp-int-builtin-inexact excess-precision=* float-store "
    "single-precision-constant "
    // The optimiser's passes.
    "aggressive-loop-optimizations align-functions* align-jumps* align-labels* align-loops* allocation-dce "
    "allow-store-data-races argument-* auto-inc-dec avoid-store-forwarding bit-tests branch-count-reg "
    "branch-target-* btr-bb-exclusive caller-saves code-hoisting combine-stack-adjustments compare-elim "
    "conserve-stack cprop-registers crossjumping cse-* dce defer-pop delayed-branch delete-* devirtualize* "
    "dse "
    "early-inlining expensive-optimizations ext-dce finite-loops fold-* force-addr forward-propagate "
    "function-cse gcse* graphite* guess-branch-probability hoist-adjacent-loads if-conversion* "
    "indirect-inlining inline* ipa-* ira-* isolate-erroneous-paths-* ivopts jump-tables keep-* "
    "late-combine-instructions lifetime-dse* limit-function-alignment live-range-shrinkage loop-* lra-remat "
    "malloc-dce* merge-* min-function-alignment=* modulo-sched* move-loop-* omit-frame-pointer optimize-* "
    "partial-inlining peel-loops peephole* predictive-commoning prefetch-loop-arrays printf-return-value ree "
    "regmove rename-registers reorder-* rerun-* reschedule-modulo-scheduled-loops sched* section-anchors see "
    "sel-sched-* selective-scheduling* shrink-wrap* simd-cost-model=* split-ivs-in-unroller split-loops "
    "split-paths split-wide-types* ssa-* stack-reuse=* stdarg-opt store-merging strength-reduce "
    "strict-aliasing thread-jumps toplevel-reorder tracer tree-* unconstrained-commons unit-at-a-time "
    "unroll-* "
    "unsafe-loop-optimizations unswitch-loops variable-expansion-in-unroller vect-cost-model* "
    "version-loops-for-strides vpt web zee dep-fusion fuse-ops-with-volatile-access "
    "speculatively-call-stored-functions "
    // The form of the object file, and hardening.
    "PIC PIE pic pie plt common data-sections function-sections semantic-interposition visibility=* "
    "tls-model=* zero-initialized-in-bss gnu-unique ident exceptions non-call-exceptions unwind-tables "
    "asynchronous-unwind-tables cf-protection* stack-protector* stack-clash-protection stack-check* harden-* "
    "zero-call-used-regs=* patchable-function-entry=* trampolines lto* fat-lto-objects whole-program "
    "use-ld=* use-linker-plugin linker-output=* offload* openmp-target-simd-clone* random-seed* "
    "plugin=annobin plugin=gcc-annobin plugin-arg-annobin-* plugin-arg-gcc-annobin-* "
    "hardcfr-* trampoline-impl=* unreachable-traps zero-init-padding-bits=* link-libatomic "
    // For C and C++, whose flags some builds share. gfortran ignores them.
    "builtin* signed-char unsigned-char permissive rtti threadsafe-statics visibility-inlines-hidden "
    // Messages and debugging information.
    "diagnostics-* message-length=* max-errors=* show-column tabstop=* analyzer* opt-info* c-prototypes* "
    "time-report* mem-report* report-bug checking* verbose-asm debug-* file-prefix-map=* canon-prefix-map "
    "macro-prefix-map=* dwarf2-cfi-asm eliminate-* var-tracking* record-gcc-switches large-source-files "
    // These only qualify a flag that is an unsupportedFlag.
    "sanitize-* sanitize=* profile-* instrument-functions-exclude-*";

/// Harmless both as -mNAME and as -mno-NAME. The kernels are compiled with them too.
constexpr std::string_view harmlessM =
    "arch=* tune=* tune-ctrl=* cpu=* 64 abi=sysv cmodel=* large-data-threshold=* 80387 hard-float ieee-fp "
    "long-double-80 128bit-long-double align-* pc32 pc64 pc80 daz-ftz fancy-math-387 fp-ret-in-387 "
    "fused-madd "
    "recip* veclibabi=* prefer-* vzeroupper stv move-max=* store-max=* gather scatter branch-cost=* "
    "8bit-idiv "
    "inline-* memcpy-strategy=* memset-strategy=* stringop-strategy=* accumulate-outgoing-args push-args "
    "red-zone omit-leaf-frame-pointer stackrealign preferred-stack-boundary=* incoming-stack-boundary=* "
    "stack-protector-* tls-* direct-extern-access fentry* indirect-branch* function-return=* harden-sls=* "
    "cet-switch needed glibc cld unroll-only-small-loops partial-vector-fp-math record-mcount nop-mcount "
    // Instruction sets.
    "3dnow* abm adx aes amx* apx* avx* bmi* cldemote clflushopt clwb clzero cmpccxadd crc32 cx16 enqcmd "
    "evex512 f16c fma* fsgsbase fxsr gfni hle hreset kl lwp lzcnt mmx mov* mwait* pclmul pconfig pku popcnt "
    "prefetch* prfchw ptwrite raoint rdpid rdrnd rdseed rtm sahf serialize sgx sha* shstk sm3 sm4 sse* ssse3 "
    "tbm tsxldtrk uintr usermsr vaes vpclmulqdq waitpkg wbnoinvd widekl xop xsave*";

bool isIn(std::string_view table, std::string_view word) {
  return llvm::any_of(llvm::split(table, ' '),
                      [&](llvm::StringRef pattern) { return isOneOf(word, {pattern}); });
}

/// -fNAME for -fno-NAME, and the other way round. Likewise for -m.
std::string opposite(const std::string &flag) {
  if (flag.size() < 3) return flag;
  return flag.substr(0, 2) + (flag.compare(2, 3, "no-") == 0 ? flag.substr(5) : "no-" + flag.substr(2));
}

FlagEffect effectOf(const std::string &flag) {
  if (isIn(withoutEffect, flag)) return FlagEffect::Harmless;
  // Programs count on locals that are too large for the stack to keep their values. 0 is -fno-automatic.
  if (llvm::StringRef value = flag; value.consume_front("-fmax-stack-var-size="))
    if (long bytes = 0; llvm::to_integer(value, bytes) && bytes > 0 && bytes < 65536)
      return FlagEffect::Execution;
  if (isIn(changeExecution, flag)) return FlagEffect::Execution;
  if (isIn(changeInterfaces, flag)) return FlagEffect::Interfaces;
  bool harmless = isIn(harmlessOthers, flag);
  if (flag.starts_with("-f") || flag.starts_with("-m")) {
    const std::string other = opposite(flag);
    const std::string name = std::min(flag, other, [](auto &a, auto &b) { return a.size() < b.size(); });
    harmless = isIn(flag[1] == 'f' ? harmlessF : harmlessM, name.substr(2)) || isIn(changeExecution, other) ||
               isIn(changeInterfaces, other);
    // gfortran's own, which declares glibc's SIMD functions.
    harmless |= flag.starts_with("-fpre-include=") && flag.ends_with("/math-vector-fortran.h");
  }
  return harmless ? FlagEffect::Harmless : FlagEffect::Unknown;
}

/// Those that no later flag takes back.
std::vector<UnsupportedFlag> unsupportedAmong(const Flags &flags) {
  std::vector<UnsupportedFlag> unsupported;
  for (const Flag &flag : flags) {
    std::erase_if(unsupported,
                  [&](const UnsupportedFlag &earlier) { return earlier.flag == opposite(flag.name); });
    if (const FlagEffect effect = effectOf(flag.name); effect != FlagEffect::Harmless)
      unsupported.push_back({flag.name, effect});
  }
  return unsupported;
}

} // namespace

std::string UnsupportedFlag::reason() const {
  if (flag == "-fopenacc")
    return "gfortran may use the GPU itself under '-fopenacc', which '-foffload=disable' prevents";
  return effect == FlagEffect::Unknown ? "f90cuda does not know what '" + flag + "' would mean for kernels"
                                       : "kernels cannot honour '" + flag + "'";
}

std::optional<UnsupportedFlag> findUnsupportedFlag(const Flags &given, const Flags &effective) {
  // The user's spellings come first, for the remark. What is unknown there may be for the linker.
  std::vector<UnsupportedFlag> unsupported = unsupportedAmong(given);
  std::erase_if(unsupported, [](const UnsupportedFlag &unsupportedFlag) {
    return unsupportedFlag.effect == FlagEffect::Unknown;
  });
  const bool isNative = std::ranges::count(given, "-march=native", &Flag::name) > 0;
  for (const UnsupportedFlag &unsupportedFlag : unsupportedAmong(effective)) {
    // -march=native becomes a flag for each instruction set that GCC knows, however new.
    const bool isInstructionSet = isNative && unsupportedFlag.effect == FlagEffect::Unknown &&
                                  unsupportedFlag.flag.starts_with("-m") &&
                                  std::ranges::count(given, unsupportedFlag.flag, &Flag::name) == 0;
    if (!isInstructionSet) unsupported.push_back(unsupportedFlag);
  }
  if (offloadsNothing(given))
    std::erase_if(unsupported, [](const UnsupportedFlag &each) { return each.flag == "-fopenacc"; });
  if (unsupported.empty()) return std::nullopt;
  const auto worst = std::ranges::find_if_not(unsupported, &UnsupportedFlag::keepsInterfaces);
  return worst != unsupported.end() ? *worst : unsupported.front();
}

} // namespace f90cuda::driver
