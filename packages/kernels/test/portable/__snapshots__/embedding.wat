(module
  (import "device" "memory" (memory 1))
  (func (export "elementwise")
    (param $a i32) (param $b i32) (param $y i32) (param $n0 i32) (param $n1 i32) (param $aOffset i32)
    (param $a1 i32) (param $bOffset i32) (param $b1 i32) (param $yOffset i32) (param $y1 i32)
    (param $aCount i32) (param $aStep i32)
    (local $at1 i32) (local $aRow i32) (local $bRow i32) (local $yRow i32) (local $bValue i64)
    (local $vectorsEnd i32) (local $at0 i32) (local $aIndex i64) (local $aValue v128)
    (local $at0_2 i32) (local $aIndex_2 i64) (local $aValue_2 i32)
    (local.set $at1 (i32.const 0))
    (if (i32.lt_s (local.get $at1) (local.get $n1)) (then
      (loop $at1
        (local.set $aRow (i32.add (local.get $aOffset) (i32.mul (local.get $at1) (local.get $a1))))
        (local.set $bRow (i32.add (local.get $bOffset) (i32.mul (local.get $at1) (local.get $b1))))
        (local.set $yRow (i32.add (local.get $yOffset) (i32.mul (local.get $at1) (local.get $y1))))
        (local.set $bValue
          (i64.load (i32.add (local.get $b) (i32.shl (local.get $bRow) (i32.const 3)))))
        (local.set $vectorsEnd (i32.and (local.get $n0) (i32.const -4)))
        (local.set $at0 (i32.const 0))
        (if (i32.lt_s (local.get $at0) (local.get $vectorsEnd)) (then
          (loop $at0
            (local.set $aIndex
              (select
                (i64.add (local.get $bValue) (i64.extend_i32_s (local.get $aCount)))
                (local.get $bValue)
                (i64.lt_s (local.get $bValue) (i64.const 0))))
            (local.set $aValue
              (v128.load16x4_u
                (i32.add
                  (local.get $a)
                  (i32.shl
                    (i32.add
                      (i32.add
                        (local.get $aRow)
                        (i32.mul
                          (i32.wrap_i64
                            (select
                              (select (local.get $aIndex) (i64.const 0) (i64.gt_s (local.get $aIndex) (i64.const 0)))
                              (i64.sub (i64.extend_i32_s (local.get $aCount)) (i64.const 1))
                              (i64.lt_s
                                (select (local.get $aIndex) (i64.const 0) (i64.gt_s (local.get $aIndex) (i64.const 0)))
                                (i64.sub (i64.extend_i32_s (local.get $aCount)) (i64.const 1)))))
                          (local.get $aStep)))
                      (local.get $at0))
                    (i32.const 1)))))
            (v128.store64_lane 0
              (i32.add (local.get $y) (i32.shl (i32.add (local.get $yRow) (local.get $at0)) (i32.const 1)))
              (i8x16.shuffle 0 1 4 5 8 9 12 13 0 1 4 5 8 9 12 13 (local.get $aValue) (local.get $aValue)))
            (local.set $at0 (i32.add (local.get $at0) (i32.const 4)))
            (br_if $at0 (i32.lt_s (local.get $at0) (local.get $vectorsEnd))))))
        (local.set $at0_2 (local.get $vectorsEnd))
        (if (i32.lt_s (local.get $at0_2) (local.get $n0)) (then
          (loop $at0_2
            (local.set $aIndex_2
              (select
                (i64.add (local.get $bValue) (i64.extend_i32_s (local.get $aCount)))
                (local.get $bValue)
                (i64.lt_s (local.get $bValue) (i64.const 0))))
            (local.set $aValue_2
              (i32.load16_u
                (i32.add
                  (local.get $a)
                  (i32.shl
                    (i32.add
                      (i32.add
                        (local.get $aRow)
                        (i32.mul
                          (i32.wrap_i64
                            (select
                              (select (local.get $aIndex_2) (i64.const 0) (i64.gt_s (local.get $aIndex_2) (i64.const 0)))
                              (i64.sub (i64.extend_i32_s (local.get $aCount)) (i64.const 1))
                              (i64.lt_s
                                (select (local.get $aIndex_2) (i64.const 0) (i64.gt_s (local.get $aIndex_2) (i64.const 0)))
                                (i64.sub (i64.extend_i32_s (local.get $aCount)) (i64.const 1)))))
                          (local.get $aStep)))
                      (local.get $at0_2))
                    (i32.const 1)))))
            (i32.store16
              (i32.add (local.get $y) (i32.shl (i32.add (local.get $yRow) (local.get $at0_2)) (i32.const 1)))
              (local.get $aValue_2))
            (local.set $at0_2 (i32.add (local.get $at0_2) (i32.const 1)))
            (br_if $at0_2 (i32.lt_s (local.get $at0_2) (local.get $n0))))))
        (local.set $at1 (i32.add (local.get $at1) (i32.const 1)))
        (br_if $at1 (i32.lt_s (local.get $at1) (local.get $n1))))))))
