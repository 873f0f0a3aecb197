#include "host/plan/library_call.h"

#include "facts/safe_evaluation.h"
#include "facts/type_properties.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

using Reach = LibraryRoutine::Reach;

constexpr Type handleType{Category::Integer, 4};

/// MPI's special values are variables, of which only the address counts.
bool isSentinel(const ExprPtr &actual) {
  const Variable *root = rootOf(actual);
  return root && (root->storage == Storage::Common || root->storage == Storage::Module) &&
         root->name.starts_with("mpi_") && (root->name == "mpi_in_place" || root->name.ends_with("_ignore"));
}

/// Whether a routine can find other data through a value of this type: C pointers and procedures, for one.
bool leadsElsewhere(const Type &type) {
  const auto leads = [](const Variable &member) {
    return member.isIndirect() || leadsElsewhere(member.type);
  };
  return type.polymorphic || type.category == Category::Other || holds(type, leads) ||
         (type.derived && type.derived->name.ends_with("ptr"));
}

/// The one component of a handle of `mpi_f08`.
const Variable *handleIn(const Type &type) {
  const bool wraps =
      type.derived && type.derived->components.size() == 1 && type.derived->components[0]->name == "mpi_val";
  return wraps ? type.derived->components[0] : nullptr;
}

bool holdsHandles(const Type &type) { return (handleIn(type) ? handleIn(type)->type : type) == handleType; }

bool takesDescriptor(const Variable *dummy) {
  return dummy &&
         (dummy->shape == Shape::AssumedShape || dummy->shape == Shape::AssumedRank || dummy->isIndirect());
}

/// By sequence association, a routine can go on from an element or a section to the end of its array,
/// and old programs have it go on through a COMMON block.
void extendToEndOfArray(Notice &notice) {
  Path &path = notice.path;
  const std::size_t start = storageStart(path);
  const auto isArray = [](const Part &part) { return part.isArray(); };
  const Variable &holder = *path[start].variable;
  const bool isOverlaid = holder.storage == Storage::Common || holder.equivalenced;
  if (std::none_of(path.begin() + static_cast<std::ptrdiff_t>(start), path.end(), isArray)) {
    notice.toEndOfObject = holder.storage == Storage::Common && holder.type.isFloating();
    return;
  }
  while (!path.back().isArray()) path.pop_back();
  std::vector<ExprPtr> &subscripts = path.back().subscripts;
  const ExprPtr first = subscripts.back()->op == Op::Triplet ? subscripts.back()->args[0] : subscripts.back();
  std::ranges::fill(subscripts, triplet(nullptr, nullptr));
  subscripts.back() = triplet(first, nullptr);
  const Variable &array = *path.back().variable;
  notice.toEndOfObject = array.shape == Shape::Explicit && (array.storage == Storage::Dummy || isOverlaid);
}

class LibraryPlanner {
public:
  LibraryPlanner(const CallSite &site, const LibraryRoutine &routine, const Modifications &changedMeanwhile,
                 bool hasAfter, const FileSummary &file)
      : site_(site), call_(*site.call), routine_(routine), changedMeanwhile_(changedMeanwhile), file_(file),
        hasAfter_(hasAfter && site.isSubroutine) {}

  LibraryCall plan() {
    plan_.symbol = call_.procedure->symbol;
    plan_.shares = routine_.reach == Reach::Shares;
    const bool followsRequests = !routine_.requests || hasAfter_;
    plan_.isNarrow = routine_.reach == Reach::Arguments && !site_.conditional && followsRequests;
    if (routine_.isServed) planServing();
    if (routine_.reach == Reach::Keeps || !followsRequests) {
      for (std::size_t place = 0; place < call_.args.size(); ++place) keep(place);
    } else if (plan_.isNarrow && routine_.reach == Reach::Arguments) {
      for (std::size_t place = 0; place < call_.args.size(); ++place)
        if ((routine_.isServed || !routine_.bufferAt(place)) && !routine_.ignored.contains(place))
          planArgument(place, modeAt(place));
      for (const BufferRole &buffer : routine_.buffers) planBuffer(buffer);
      if (routine_.requests) planRequests();
    }
    return std::move(plan_);
  }

private:
  void planServing() {
    // Such a routine never has Marker::Library.
    plan_.isNarrow |= routine_.reach == Reach::Unknown;
    for (const BufferRole &array : routine_.arrays)
      plan_.staysOnHost |= getsVariable(array.place) && !file_.mayBeResident(pathOf(call_.args[array.place]));
  }

  ExprPtr actualAt(ArgumentIndex place) const {
    return place && *place < call_.args.size() ? call_.args[*place] : nullptr;
  }

  const Variable *dummyAt(std::size_t place) const {
    const Procedure &callee = *call_.procedure;
    return callee.explicitInterface && place < callee.dummies.size() ? callee.dummies[place] : nullptr;
  }

  AccessMode modeAt(std::size_t place) const {
    const Variable *dummy = dummyAt(place);
    const bool reads = routine_.onlyReads || routine_.readOnly.contains(place) ||
                       (dummy && !dummy->pointer && (dummy->intent == Intent::In || dummy->value));
    return reads ? AccessMode::Read : AccessMode::Write;
  }

  ArgumentCopy copyAt(std::size_t place) const {
    const ExprPtr &actual = call_.args[place];
    return actual->rank == 0 ? ArgumentCopy::Never : copyOf(actual, dummyAt(place), file_.aliases());
  }

  /// Whether the routine gets a variable itself. What goes into a copy or a value has its notices already.
  bool getsVariable(std::size_t place) const {
    const ExprPtr actual = actualAt(place);
    return actual && isDesignator(*actual) && rootOf(actual)->storage != Storage::Constant &&
           !isSentinel(actual) && copyAt(place) != ArgumentCopy::Always;
  }

  /// All that the routine can reach from an argument.
  std::optional<Notice> reachOf(std::size_t place, AccessMode mode) const {
    const SourceAccess access{
        .designator = call_.args[place], .mode = mode, .conditional = site_.conditional};
    std::optional<Notice> notice = noticeFor(access, changedMeanwhile_);
    if (!notice || changedMeanwhile_.rebinds(notice->path)) return std::nullopt;
    const Variable *dummy = dummyAt(place);
    const bool takesScalar = dummy && dummy->shape == Shape::Scalar && access.designator->rank == 0 &&
                             dummy->type == access.designator->type;
    if (!takesDescriptor(dummy) && !takesScalar) extendToEndOfArray(*notice);
    return notice;
  }

  void planArgument(std::size_t place, AccessMode mode) {
    const ExprPtr actual = actualAt(place);
    if (actual && leadsElsewhere(actual->type)) plan_.isNarrow = false;
    if (!getsVariable(place) || !file_.mayBeResident(pathOf(actual))) return;
    const std::optional<Notice> notice = reachOf(place, mode);
    // A scalar has a notice of its own, but an array that stands for one has none.
    const bool isSeenTo = routine_.isServed && (routine_.bufferAt(place) || actual->rank == 0);
    if (!notice)
      plan_.isNarrow = false;
    else if (notice->toEndOfObject || routine_.bufferAt(place) || !isSmall(actual->type) ||
             std::ranges::any_of(notice->path, &Part::hasRank))
      (isSeenTo ? plan_.unlessServed : plan_.arguments).push_back(*notice);
  }

  void keep(std::size_t place) {
    const ExprPtr actual = actualAt(place);
    if (!actual) return;
    const Variable *dummy = dummyAt(place);
    const bool isOpaqueScalar = actual->type.category == Category::Other && actual->rank == 0;
    if (actual->op == Op::ProcedureName) return keepCallback(actual->procedure);
    if (isOpaqueScalar && (!dummy || dummy->shape == Shape::Scalar)) {
      // It is a procedure pointer, or else a C pointer, which may lead to any array.
      plan_.keepsEverything |= !isDesignator(*actual) || !pathOf(actual).back().variable->pointer;
      return keepCallback(nullptr);
    }
    if (!getsVariable(place)) return;
    const Path path = pathOf(actual);
    plan_.keepsEverything |= path.front().variable->name == "mpi_bottom";
    if (!file_.mayBeResident(path)) return;
    if (const std::optional<Notice> notice = reachOf(place, AccessMode::Write))
      plan_.kept.push_back(*notice);
    else
      plan_.keepsEverything = true;
  }

  void keepCallback(const Procedure *callback) {
    const CalleeKind role = file_.kindOf({.op = Op::Call, .procedure = callback});
    if (role == CalleeKind::Foreign)
      plan_.keepsForeignCallback = true;
    else if (role == CalleeKind::Elsewhere && !callback->name.ends_with("_fn")) // as MPI's own are named
      plan_.keptCallbacks.push_back(callback->symbol);
  }

  bool isStable(const ExprPtr &expr) const { return isRepeatable(expr) && !changedMeanwhile_.affects(expr); }

  /// The value of an integer or a handle, or null if it cannot be had before the call.
  ExprPtr integerAt(ArgumentIndex place) const {
    ExprPtr value = actualAt(place);
    if (const Variable *member = value ? handleIn(value->type) : nullptr) {
      if (value->op == Op::StructureLiteral)
        value = value->args[0];
      else if (isDesignator(*value))
        value = component(value, member);
    }
    return value && value->type.isInteger() && value->rank == 0 && isStable(value) ? value : nullptr;
  }

  /// The argument whose first element the routine gets the address of, unless gfortran makes a copy.
  Path startAt(ArgumentIndex place) const {
    if (!place || !getsVariable(*place)) return {};
    const ExprPtr &actual = call_.args[*place];
    const std::optional<Notice> notice = noticeFor(actual, AccessMode::Read);
    const bool inOrder =
        !takesDescriptor(dummyAt(*place)) || actual->rank == 0 || isSimplyContiguous(pathOf(actual));
    const bool whole = actual->op == Op::Variable || actual->op == Op::Component || actual->op == Op::Index;
    return notice && whole && inOrder && isStable(actual) ? notice->path : Path{};
  }

  Path integersAt(ArgumentIndex place) const {
    const Path start = startAt(place);
    const bool plain =
        !start.empty() && copyAt(*place) == ArgumentCopy::Never && actualAt(place)->type == handleType;
    return plain ? start : Path{};
  }

  void planCount(BufferPlan &buffer, const BufferRole &role) const {
    buffer.count = integerAt(role.count);
    buffer.displacements = integersAt(role.displacements);
    if (!role.displacements || !buffer.displacements.empty()) buffer.counts = integersAt(role.counts);
    if (buffer.count || !buffer.counts.empty()) return;
    buffer.rest = reachOf(role.place, AccessMode::Read);
  }

  void planBuffer(const BufferRole &role) {
    if (!getsVariable(role.place)) return;
    BufferPlan buffer{.flags = role.flags | (routine_.requests ? Message::Outlasts : 0),
                      .start = startAt(role.place),
                      .type = integerAt(role.type),
                      .communicator = integerAt(routine_.communicator),
                      .root = integerAt(routine_.root)};
    const ExprPtr &actual = call_.args[role.place];
    if (buffer.start.empty() && actual->type.category == Category::Character &&
        !file_.mayBeResident(pathOf(actual)))
      return;
    if (buffer.start.empty() || !buffer.type || buffer.type->type != handleType ||
        (routine_.communicator && !buffer.communicator) || (routine_.root && !buffer.root)) {
      plan_.buffers.push_back({.flags = buffer.flags | Message::Anywhere});
      return;
    }
    planCount(buffer, role);
    // In a collective call, a buffer may be MPI_IN_PLACE by way of a dummy argument.
    const bool mayBePassedOn = buffer.start.front().variable->storage == Storage::Dummy;
    for (const BufferRole &other : routine_.buffers)
      if (routine_.communicator && other.type != role.type && mayBePassedOn) {
        buffer.flags |= Message::MayBeInPlace;
        buffer.otherType = integerAt(other.type);
      }
    plan_.buffers.push_back(std::move(buffer));
  }

  void planRequests() {
    RequestPlan &requests = plan_.requests.emplace(RequestPlan{routine_.action});
    requests.count = routine_.requestCount ? integerAt(routine_.requestCount) : integer(1);
    const ExprPtr handles = actualAt(routine_.requests);
    if (!requests.count || !handles || !holdsHandles(handles->type)) return;
    requests.start = startAt(routine_.requests);
    if (!requests.start.empty() && copyAt(*routine_.requests) == ArgumentCopy::IfScattered)
      requests.ifContiguous = handles;
  }

  const CallSite &site_;
  const Expr &call_;
  const LibraryRoutine &routine_;
  const Modifications &changedMeanwhile_;
  const FileSummary &file_;
  bool hasAfter_;
  LibraryCall plan_;
};

} // namespace

std::optional<LibraryCall> planLibraryCall(const CallSite &site, const Modifications &changedMeanwhile,
                                           bool hasAfter, const FileSummary &file) {
  const LibraryRoutine *routine = findRoutine(site.call->procedure->symbol);
  if (!routine) return std::nullopt;
  return LibraryPlanner(site, *routine, changedMeanwhile, hasAfter, file).plan();
}

} // namespace f90cuda::host
