// A kernel as a struct of its arrays and scalars, in the form that the runtime's templates run.
#pragma once

#include "codegen/cpp_printer.h"
#include "transform/lockstep.h"

namespace f90cuda::codegen {

class KernelText {
public:
  KernelText(const transform::Draft &draft, const transform::Kernel &kernel, std::string name);

  const std::string &name() const { return name_; }
  /// Whether nvcc compiles it too.
  bool isForDevice() const { return kernel_.schedule != transform::Schedule::Map || !kernel_.forCpu; }
  /// The scattered arrays that go through a Tally.
  analysis::VariableList tallied() const;
  bool usesWorkers() const { return usesWorkers_; }
  void writeStruct(CodeWriter &out);
  /// Its CUDA kernels.
  void writeEntryPoints(CodeWriter &out) const;
  /// The struct, made from the launcher's variables.
  std::string construction() const;
  /// Whether it is as light as a boundary's loop, and uses no memory but the program's arrays.
  bool suitsMerging() const;
  /// Its place in the file's merged kernel, if it has one.
  std::optional<std::size_t> mergedNumber;
  /// When the launcher may take its second CUDA kernel, which has 32-bit offsets. Empty if there is none.
  std::string narrowCondition() const;

private:
  struct Member {
    std::string declaration;
    std::string value;
  };

  bool gainsFromNarrowOffsets() const;
  void findMembers();
  void addArray(const ir::Variable &array, bool written);
  void writeMapOperator(CodeWriter &out);

  void openCpuLoop(const transform::BandLoop &loop, const std::string &begin, const std::string &end,
                   const std::string &pragma, CodeWriter &out) const;
  void writeCpuOperator(CodeWriter &out);
  void writeLockstep(const std::string &begin, const std::string &end, CodeWriter &out);
  void writeInLanes(const ir::Body &body, const transform::LaneScalars &scalars, CodeWriter &out);
  void writeRowsMethods(CodeWriter &out);
  void writeFlatOperator(CodeWriter &out);
  void declareIndex(const transform::BandLoop &loop, const std::string &trip, CodeWriter &out) const;
  void declareFlatIndices(CodeWriter &out) const;
  void declareSpeculation(CodeWriter &out) const;
  void writeRowEnd(CodeWriter &out);
  void declareTables(CodeWriter &out) const;
  void bindReductions(CodeWriter &out) const;
  void declarePrivateArrays(const std::string &worker, CodeWriter &out) const;
  void writeIteration(const std::string &worker, CodeWriter &out);
  void writeStatements(const ir::Body &body, CodeWriter &out);

  const transform::Draft &draft_;
  const transform::Kernel &kernel_;
  std::string name_;
  std::vector<Member> members_;
  analysis::VariableList tables_;
  analysis::VariableList shared_;
  bool usesWorkers_ = false;
  bool hasNarrowForm_ = false;
  CppPrinter printer_;
  CppPrinter bounds_; ///< For the band's loops, which may not nest as they did.
};

/// Of a shared array, and of a private one.
Step stepOf(const transform::Draft &draft, const ir::Variable &array);
Step privateStep(const transform::Kernel &kernel);

} // namespace f90cuda::codegen
