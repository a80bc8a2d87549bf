# Each call's contract, through the interface that users call.
#
# The files of one program share their instantiations, and no program takes much longer to compile
# than the others. A test is named after its file.
winnow_add_tests(compaction core/predicates compact/find compact/copy_if compact/removal
                 compact/filter_segments compact/narrow_sources core/growing)
winnow_add_tests(grouping compact/append_queue compact/bit_mask compact/bucket_by core/arguments)
winnow_add_tests(particles compact/make_lists compact/slot_counter core/skip_no_index)
winnow_add_tests(item_types core/half core/enum_bins)
winnow_add_tests(layouts core/layouts)
winnow_add_tests(selection select/select select/select_types select/select_sampled select/best_k)
winnow_add_tests(quantiles select/quantiles)
winnow_add_tests(lists select/per_row select/per_segment)
winnow_add_tests(list_sources select/per_row_sources)
winnow_add_tests(meshes select/along_axis)
winnow_add_tests(sums accumulate/scatter_add accumulate/scatter accumulate/accumulator)
winnow_add_tests(targets accumulate/scatter_targets)
winnow_add_tests(bodies accumulate/scatter_policies accumulate/fixed_point)
winnow_add_tests(kinds accumulate/scatter_kinds)
winnow_add_tests(exact_sums accumulate/exact accumulate/overflow accumulate/few_items)
winnow_add_tests(histograms accumulate/histogram accumulate/axes)

# Thread counts that do not divide the work evenly, whatever the machine has.
winnow_repeat_tests(THREADS 1 TESTS select scatter_add exact accumulator)
winnow_repeat_tests(THREADS 7 TESTS find append_queue bucket_by select select_sampled per_row
                    per_segment best_k scatter_add scatter_kinds accumulator exact
                    scatter_targets scatter_policies fixed_point few_items removal make_lists
                    slot_counter quantiles)
winnow_repeat_tests(THREADS 1 2 7 ONLY ties
                    TESTS select select_sampled per_row_sources per_segment best_k scatter_kinds)

winnow_repeat_unstored(predicates find copy_if removal filter_segments narrow_sources bit_mask
                       bucket_by layouts select per_row_sources along_axis per_segment scatter_add
                       exact overflow histogram quantiles)

# These reach each strategy for large inputs.
winnow_imitate_gpus(find copy_if layouts bucket_by append_queue select select_types select_sampled
                    per_row per_row_sources per_segment scatter_add scatter scatter_kinds exact
                    overflow histogram scatter_targets fixed_point)

foreach(folder differential misuse ${WINNOW_LAYERS})
  add_subdirectory(${folder})
endforeach()
