// Statements and regions as text.
#include "loops/listing.h"

namespace f90cuda::loops {
namespace {

using support::joined;

std::string boundsOf(const std::vector<Bounds> &bounds) {
  std::vector<std::string> texts;
  texts.reserve(bounds.size());
  for (const auto &[lower, upper] : bounds)
    texts.push_back(toString(lower) + ":" + (upper ? toString(upper) : "*"));
  return texts.empty() ? "" : "(" + joined(texts, ",") + ")";
}

std::string declarationOf(const Variable &variable) {
  return toString(variable.type) + " " + variable.name + boundsOf(variable.bounds);
}

std::string matrixOf(const Matrix &matrix) {
  return toString(matrix.rows) + " by " + toString(matrix.columns) + " from " + toString(matrix.corner);
}

std::pair<bool, std::string> unrolling(int times) { return {times != 0, "unroll " + std::to_string(times)}; }

std::string headOf(const Do &loop) {
  return "do " + controlOf(loop.range) +
         notes({{loop.mark == Mark::Serial, "marked serial"},
                {loop.mark == Mark::Parallel, "marked parallel"},
                {loop.isIndependent, "independent"},
                {loop.isPreparation, "prepares"},
                {loop.addsMatmulTerms, "terms of MATMUL"},
                {loop.wavefront.has_value(), "wavefront"},
                {loop.sharing.has_value(),
                 "team shares " + std::to_string(loop.sharing.value_or(Sharing()).depth)},
                {!loop.readByLevels.empty(), "by levels in " + namesOf(loop.readByLevels)},
                {loop.mark == Mark::Incidental, "incidental"},
                {!loop.distinctStores.empty(), "distinct stores to " + namesOf(loop.distinctStores)},
                {loop.isVectorizable, "vectorizable"},
                {!loop.prefetches.empty(), "prefetches"},
                unrolling(loop.unroll)});
}

void listOne(const Stmt &stmt, Listing &out) {
  const auto block = [&](const std::string &head, const Body &body) {
    out.under(head, [&] { list(body, out); });
  };
  match(
      stmt.node,
      [&](const Assign &assign) { out.line(toString(assign.target) + " = " + toString(assign.value)); },
      [&](const Accumulate &sum) { out.line(toString(sum.element) + " += " + toString(sum.increment)); },
      [&](const Do &loop) { block(headOf(loop), loop.body); },
      [&](const While &loop) {
        block((loop.condition ? "while " + toString(loop.condition) : "repeat") +
                  notes({unrolling(loop.unroll)}),
              loop.body);
      },
      [&](const If &choice) {
        block("if " + toString(choice.condition), choice.taken());
        if (!choice.otherwise().empty()) block("else", choice.otherwise());
      },
      [&](const Label &label) { out.line("label " + std::to_string(label.id)); },
      [&](const Goto &jump) { out.line("goto " + std::to_string(jump.label)); },
      [&](const Abandon &abandon) {
        out.line(abandon.refusal ? "abandon, or refuse: " + abandon.refusal->text : "abandon");
      },
      [&](const DeclareTemporary &declaration) {
        std::vector<Bounds> bounds;
        bounds.reserve(declaration.extents.size());
        for (const ExprPtr &extent : declaration.extents) bounds.push_back({integer(1), extent});
        out.line("declare " + declaration.array->name + boundsOf(bounds));
      },
      [&](const Reallocate &request) { out.line("reallocate to " + boundsOf(request.bounds)); },
      [&](const LibraryCall &call) { block(callOf(call.routine), call.loops); });
}

void listVariables(const Region &region, Listing &out) {
  const Changes changes(region.body);
  const VariableList used = variablesIn(region.body);
  for (const HostData &data : region.host.data) {
    const std::string original = region.host.describe(data.variable);
    out.line("host " + declarationOf(*data.variable) +
             (original == data.variable->name ? "" : " = " + original) +
             notes({{isArray(data.variable) && !data.contiguous, "strided"},
                    {data.reshaped, "reshaped"},
                    {data.joinsViews, data.isPatches() ? "patches" : "views"},
                    {data.byAddress(), "by address"},
                    {changes.has(data.variable) && data.isLiveAfter, "live after"}}));
  }
  for (const HostInquiry &asked : region.host.inquiries)
    out.line("inquiry " + asked.variable->name + " = " +
             (asked.inquiry->op == Op::Constant ? "exists(" + toString(asked.object) + ")"
                                                : toString(asked.inquiry)) +
             (asked.procedureSymbol.empty() ? "" : " is " + asked.procedureSymbol));
  for (const Variable *variable : used)
    if (isArray(variable) && !region.host.has(variable))
      out.line((variable->storage == Storage::Constant ? "table " : "temporary ") + declarationOf(*variable));
}

} // namespace

std::string controlOf(const Range &range) {
  return range.index->name + " = " + toString(range.first) + ", " + toString(range.last) +
         (constantOf(range.step) == 1 ? "" : ", " + toString(range.step));
}

std::string callOf(const Routine &routine) {
  return match<std::string>(
      routine.node,
      [](const Matmul &call) {
        return "call matmul: " + matrixOf(call.product) + " = " + matrixOf(call.left) + " times " +
               matrixOf(call.right);
      },
      [](const RandomFill &call) {
        return "call random fill: " + toString(call.count) + " from " + toString(call.first);
      },
      [](const ExclusiveScan &call) {
        return "call scan: " + toString(call.count) + " from " + toString(call.first);
      });
}

void list(Statements statements, Listing &out) {
  for (const Stmt &stmt : statements) listOne(stmt, out);
}

void list(const Region &region, Listing &out) {
  listVariables(region, out);
  for (const HostRead &read : region.preconditions.reads)
    out.line("read " + read.scalar->name + " = " + toString(read.element));
  for (const ExprPtr &condition : region.preconditions.requirements)
    out.line("require " + toString(condition));
  for (const Inspection &inspection : region.preconditions.inspections)
    out.under("inspect", [&] { list(inspection.code, out); });
  out.under(
      "body" + notes({{region.preconditions.mayFail, "may well decline"}, {region.speculates, "speculates"}}),
      [&] { list(region.body, out); });
}

std::string toString(Statements statements) {
  Listing out;
  list(statements, out);
  return out.text();
}

std::string toString(const Region &region) {
  Listing out;
  list(region, out);
  return out.text();
}

} // namespace f90cuda::loops
