(module
  (import "device" "memory" (memory 1))
  (func (export "reduce")
    (param $x i32) (param $y i32) (param $n i32) (param $inner i32) (param $rows i32)
    (local $row i32) (local $within i32) (local $total f32) (local $start i32) (local $total_2 v128)
    (local $end i32) (local $vectorsEnd i32) (local $position i32) (local $xValue v128)
    (local $position_2 i32) (local $xValue_2 f32) (local $next f32) (local $next_2 f32)
    (local $next_3 f32) (local $next_4 f32)
    (local.set $row (i32.const 0))
    (if (i32.lt_s (local.get $row) (local.get $rows)) (then
      (loop $row
        (local.set $within (i32.const 0))
        (if (i32.lt_s (local.get $within) (local.get $inner)) (then
          (loop $within
            (local.set $total (f32.const 0.0))
            (local.set $start (i32.const 0))
            (if (i32.lt_s (local.get $start) (local.get $n)) (then
              (loop $start
                (local.set $total_2 (v128.const f32x4 0.0 0.0 0.0 0.0))
                (local.set $end
                  (select
                    (i32.add (local.get $start) (i32.const 0x1000))
                    (local.get $n)
                    (i32.lt_s (i32.add (local.get $start) (i32.const 0x1000)) (local.get $n))))
                (local.set $vectorsEnd
                  (i32.add
                    (local.get $start)
                    (i32.and (i32.sub (local.get $end) (local.get $start)) (i32.const -4))))
                (local.set $position (local.get $start))
                (if (i32.lt_s (local.get $position) (local.get $vectorsEnd)) (then
                  (loop $position
                    (local.set $xValue
                      (v128.load
                        (i32.add
                          (local.get $x)
                          (i32.shl
                            (i32.add
                              (i32.add (i32.mul (local.get $row) (local.get $n)) (local.get $position))
                              (local.get $within))
                            (i32.const 2)))))
                    (local.set $total_2 (f32x4.add (local.get $total_2) (local.get $xValue)))
                    (local.set $position (i32.add (local.get $position) (i32.const 4)))
                    (br_if $position (i32.lt_s (local.get $position) (local.get $vectorsEnd))))))
                (local.set $position_2 (local.get $vectorsEnd))
                (if (i32.lt_s (local.get $position_2) (local.get $end)) (then
                  (loop $position_2
                    (local.set $xValue_2
                      (f32.load
                        (i32.add
                          (local.get $x)
                          (i32.shl
                            (i32.add
                              (i32.add (i32.mul (local.get $row) (local.get $n)) (local.get $position_2))
                              (local.get $within))
                            (i32.const 2)))))
                    (local.set $total (f32.add (local.get $total) (local.get $xValue_2)))
                    (local.set $position_2 (i32.add (local.get $position_2) (i32.const 1)))
                    (br_if $position_2 (i32.lt_s (local.get $position_2) (local.get $end))))))
                (local.set $next (f32x4.extract_lane 0 (local.get $total_2)))
                (local.set $total (f32.add (local.get $total) (local.get $next)))
                (local.set $next_2 (f32x4.extract_lane 1 (local.get $total_2)))
                (local.set $total (f32.add (local.get $total) (local.get $next_2)))
                (local.set $next_3 (f32x4.extract_lane 2 (local.get $total_2)))
                (local.set $total (f32.add (local.get $total) (local.get $next_3)))
                (local.set $next_4 (f32x4.extract_lane 3 (local.get $total_2)))
                (local.set $total (f32.add (local.get $total) (local.get $next_4)))
                (local.set $start (i32.add (local.get $start) (i32.const 0x1000)))
                (br_if $start (i32.lt_s (local.get $start) (local.get $n))))))
            (f32.store
              (i32.add (local.get $y) (i32.shl (i32.add (local.get $row) (local.get $within)) (i32.const 2)))
              (local.get $total))
            (local.set $within (i32.add (local.get $within) (i32.const 1)))
            (br_if $within (i32.lt_s (local.get $within) (local.get $inner))))))
        (local.set $row (i32.add (local.get $row) (i32.const 1)))
        (br_if $row (i32.lt_s (local.get $row) (local.get $rows))))))))
