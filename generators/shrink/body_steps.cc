#include "generators/shrink/shrinker.h"
#include "spec/ops/bodies.h"

// Steps for ops with a body, at any depth.
namespace shardcheck::gen {
namespace {

using Specs = std::vector<PartitionSpec>;

size_t carry_count(const Op& op) { return op.params.get_or<int64_t>("num_carry", 0); }

template <class Item>
void erase_at(std::vector<Item>& items, size_t position) {
  items.erase(items.begin() + position);
}

void erase_spec(Op& op, std::string_view param, size_t position) {
  if (op.name != "shard_map") return;
  Specs specs = op.params.get<Specs>(param);
  erase_at(specs, position);
  op.params.set(param, std::move(specs));
}

void remove_dead_ops(Op& op) {
  std::vector<std::string> reads = op.results;
  for (size_t i = op.body.size(); i-- > 0;) {
    const std::vector<std::string>& out = op.body[i].out;
    if (std::find_first_of(out.begin(), out.end(), reads.begin(), reads.end()) == out.end()) {
      erase_at(op.body, i);
      continue;
    }
    remove_dead_ops(op.body[i]);
    for (const std::string_view name : names_read(op.body[i])) reads.emplace_back(name);
  }
}

// Offers the case with one op changed, and without the ops in bodies that nothing reads any more.
bool offer_changed(Shrinker& shrinker, size_t position,
                   const std::function<void(Case&, Op&)>& change) {
  Case c = shrinker.current();
  change(c, *all_ops(c)[position]);
  for (Op& op : *program_part(c)) remove_dead_ops(op);
  return !program_part(c)->empty() && shrinker.offer(std::move(c));
}

// The first example, step or shard.
Array first_part(const Array& whole, const Dims& shape) {
  Box box = whole_box(shape);
  if (shape.size() < whole.shape().size()) box.insert(box.begin(), {0, 1});
  Array part(whole.dtype(), shape);
  if (whole.size() == 0) return part;
  const Array kept = whole.slice(box);
  std::copy(kept.bytes().begin(), kept.bytes().end(), part.mutable_bytes().begin());
  return part;
}

// Cuts an operand that is an input of the case down to what the body sees of it.
void unbind(Case& c, const Site& site, size_t operand) {
  if (!site.in(operand).is_input || site.depth > 0) return;
  for (Input& input : *inputs_part(c)) {
    if (input.name != site.in(operand).name) continue;
    ArrayType& type = input.type;
    type.shape = site.bound[operand]->shape();
    c.values[input.name] = first_part(c.values.at(input.name), type.shape);
    if (std::ssize(type.spec.dims) > type.rank()) erase_at(type.spec.dims, 0);
    if (site.op->name != "shard_map" || type.mesh.empty()) continue;
    for (const std::string& axis : mapped_axes(*site.op, type.mesh)) {
      for (Axes& axes : type.spec.dims) std::erase(axes, axis);
    }
  }
}

bool offer_inlined(Shrinker& shrinker, size_t position) {
  const Site& site = shrinker.graph().sites()[position];
  return offer_changed(shrinker, position, [&](Case& c, Op& op) {
    for (size_t i = 0; i < site.operands.size(); ++i) unbind(c, site, i);
    replace_op(c, op, site.op->body);
    for (size_t i = 0; i < site.results.size(); ++i) {
      redirect(c, site.op->out[i], site.op->results[std::min(i, site.returned.size() - 1)]);
    }
  });
}

bool offer_emptied(Shrinker& shrinker, size_t position) {
  return offer_changed(shrinker, position, [](Case&, Op& op) {
    if (op.in.empty()) return;
    for (size_t i = 0; i < op.results.size(); ++i)
      op.results[i] = op.in[std::min(i, carry_count(op))];
    if (op.name != "shard_map") return;
    op.params.set("out_specs", Specs(op.results.size(), op.params.get<Specs>("in_specs")[0]));
  });
}

// The operand that would give the body a value of this type.
void add_operand(Case& c, const Site& site, Op& op, const Value& inner) {
  ArrayType type = *inner.type;
  type.mesh = site.out().type->mesh;
  op.in.emplace_back(inner.name);
  if (op.name == "grad") {
    op.out.push_back("d" + op.in.back());
  } else if (op.name == "shard_map") {
    Specs specs = op.params.get<Specs>("in_specs");
    PartitionSpec& spec = specs.emplace_back();
    if (type.rank() > 0) {
      const Axes& mapped = spec.dims.emplace_back(mapped_axes(op, type.mesh));
      type.shape[0] *= shard_count(type.mesh, mapped);
      type.spec.dims[0].insert(type.spec.dims[0].begin(), mapped.begin(), mapped.end());
    }
    op.params.set("in_specs", std::move(specs));
  } else {
    const ArrayType& rows = *site.in(carry_count(op)).type;
    type.shape.insert(type.shape.begin(), rows.shape[0]);
    type.spec.dims.insert(type.spec.dims.begin(), rows.spec.dims[0]);
  }
  inputs_part(c)->push_back({op.in.back(), std::move(type)});
}

// Takes a stretch of ops out of the body. Those of their results that it reads become operands.
bool offer_cut_stretch(Shrinker& shrinker, size_t position, Range stretch) {
  const std::vector<Site>& sites = shrinker.graph().sites();
  const Site& site = sites[position];
  if (site.depth > 0 || shrinker.current().kind() != CaseKind::Program) return false;
  return offer_changed(shrinker, position, [&](Case& c, Op& op) {
    op.body.erase(op.body.begin() + stretch.begin, op.body.begin() + stretch.end);
    remove_dead_ops(op);
    // Copies, since adding an operand moves the names of the others.
    const std::vector<std::string_view> views = names_read(*program_part(c));
    const std::vector<std::string> reads(views.begin(), views.end());
    for (size_t i = site.first_inner; i < position; ++i) {
      if (sites[i].depth != 1) continue;
      const int64_t place = sites[i].op - site.op->body.data();
      if (place < stretch.begin || place >= stretch.end) continue;
      for (const Value* result : sites[i].results) {
        if (contains(reads, result->name)) add_operand(c, site, op, *result);
      }
    }
  });
}

bool offer_cut_body(Shrinker& shrinker, size_t position) {
  for (int64_t i = 0; i < std::ssize(shrinker.graph().sites()[position].op->body); ++i) {
    if (offer_cut_stretch(shrinker, position, {i, i + 1})) return true;
  }
  return false;
}

// Each stretch of a long body is skipped, its readers reading first operands, or else cut out.
bool offer_shorter_body(Shrinker& shrinker, size_t position) {
  const Program& body = shrinker.graph().sites()[position].op->body;
  for (const Range& stretch : stretches_to_remove(std::ssize(body))) {
    const auto skip = [&](Case& c, Op&) {
      for (int64_t i = stretch.end; i-- > stretch.begin;) {
        if (body[i].in.empty()) continue;
        for (const std::string& result : body[i].out) redirect(c, result, body[i].in[0]);
      }
    };
    if (offer_changed(shrinker, position, skip) || offer_cut_stretch(shrinker, position, stretch))
      return true;
  }
  return false;
}

// The body reads it as an outer value, if at all.
void drop_operand(Case& c, const Site& site, Op& op, size_t operand) {
  unbind(c, site, operand);
  const bool is_carry = operand < carry_count(op);
  erase_at(op.in, operand);
  erase_spec(op, "in_specs", operand);
  if (op.name == "grad" || is_carry) erase_at(op.out, operand);
  if (!is_carry) return;
  erase_at(op.results, operand);
  op.params.set("num_carry", static_cast<int64_t>(carry_count(op) - 1));
}

void drop_result(Op& op, size_t result) {
  erase_at(op.out, result);
  erase_at(op.results, result);
  erase_spec(op, "out_specs", result);
}

bool offer_narrower(Shrinker& shrinker, size_t position) {
  const Site& site = shrinker.graph().sites()[position];
  for (size_t i = carry_count(*site.op); i < site.returned.size() && site.returned.size() > 1;
       ++i) {
    if (offer_changed(shrinker, position, [&](Case&, Op& op) { drop_result(op, i); })) return true;
  }
  for (size_t i = 0; i < site.operands.size(); ++i) {
    if (offer_changed(shrinker, position, [&](Case& c, Op& op) { drop_operand(c, site, op, i); }))
      return true;
  }
  return false;
}

// A result that was the same at every position may no longer be.
void join_all_shards(Case& c, const Graph& graph) {
  const std::vector<Op*> ops = all_ops(c);
  for (size_t i = 0; i < ops.size(); ++i) {
    if (ops[i]->name != "shard_map") continue;
    const Axes mapped = mapped_axes(*ops[i], graph.sites()[i].out().type->mesh);
    ops[i]->params.set("out_specs", Specs(ops[i]->results.size(), {.dims = {mapped}}));
  }
}

// Lets the readers of an op in a body read one of its operands, of whatever shape.
bool offer_skipped(Shrinker& shrinker, size_t position) {
  const Op& skipped = *shrinker.graph().sites()[position].op;
  for (const std::string& operand : skipped.in) {
    const auto skip = [&](Case& c, Op&) {
      for (const std::string& result : skipped.out) redirect(c, result, operand);
    };
    const auto skip_and_join = [&](Case& c, Op& op) {
      skip(c, op);
      join_all_shards(c, shrinker.graph());
    };
    if (offer_changed(shrinker, position, skip)) return true;
    if (skipped.name == "psum" && offer_changed(shrinker, position, skip_and_join)) return true;
  }
  return false;
}

bool offer_without_dead_ops(Shrinker& shrinker, size_t position) {
  return offer_changed(shrinker, position, [](Case&, Op&) {});
}

}  // namespace

bool offer_smaller_bodies(Shrinker& shrinker) {
  const std::vector<Site>& sites = shrinker.graph().sites();
  for (const auto step : {offer_inlined, offer_emptied, offer_without_dead_ops, offer_shorter_body,
                          offer_narrower, offer_skipped, offer_cut_body}) {
    for (size_t i = sites.size(); i-- > 0;) {
      const bool applies = step == offer_skipped ? sites[i].depth > 0 : !sites[i].returned.empty();
      if (applies && step(shrinker, i)) return true;
    }
  }
  return false;
}

}  // namespace shardcheck::gen
