// Values left on the stack across branches, mixed float widths, fault clauses and ckfinite.
.assembly extern mscorlib {}
.assembly il_flow {}

.class Program extends [mscorlib]System.Object {
  // The product stays on the stack around the loop.
  .method static int64 Factorial(int32 n) {
    ldc.i8 1
  again:
    ldarg.0 conv.i8 mul
    ldarg.0 ldc.i4.1 sub dup starg.s n
    brtrue.s again
    ret
  }

  .method static int32 Choose(int32 operation) {
    ldc.i4.s 20 ldc.i4.6
    ldarg.0 switch (plus, minus, times)
    rem.un ret
  plus: add ret
  minus: sub ret
  times: mul ret
  }

  // A loaded value does not change with the variable that it came from.
  .method static int32 Stale(int32 n) {
    ldarg.0
    ldarg.0 brfalse.s same
    ldc.i4 1000 starg.s n
  same:
    ldarg.0 add
    ldarga.s n ldc.i4.7 stind.i4
    ldarg.0 add ret
  }

  .method static object Either(bool text) {
    ldarg.0 brtrue.s word
    ldc.i4.3 box [mscorlib]System.Int32 br.s join
  word:
    ldstr "word"
  join:
    call void [mscorlib]System.GC::Collect()
    ret
  }

  .method static void Floats() {
    .locals init (float32 narrow, float64 wide)
    ldc.r4 1.5 ldc.r8 0.1 add
    call void [mscorlib]System.Console::WriteLine(float64)
    ldc.r8 0.1 stloc narrow ldloc narrow stloc wide ldloc wide
    call void [mscorlib]System.Console::WriteLine(float64)
    ldloc narrow ldc.r8 0.1 cgt
    call void [mscorlib]System.Console::WriteLine(bool)
    ldc.r8 0.1 conv.r4 ldloc narrow ceq
    call void [mscorlib]System.Console::WriteLine(bool)
    ldc.r8 0.0 dup div ldc.r8 1.0 clt.un
    call void [mscorlib]System.Console::WriteLine(bool)
    ldc.i4.m1 conv.r.un
    call void [mscorlib]System.Console::WriteLine(float64)
    ldc.i8 -1 conv.r.un
    call void [mscorlib]System.Console::WriteLine(float64)
    ret
  }

  // The fault block runs only if ckfinite throws; leave empties the stack.
  .method static void Reciprocal(float64 x) {
    .try {
      .try {
        ldc.r8 1.0 ldarg.0 div ckfinite
        call void [mscorlib]System.Console::WriteLine(float64)
        ldc.i4.1 ldstr "discarded" leave.s done
      } fault {
        ldstr "fault"
        call void [mscorlib]System.Console::WriteLine(string)
        endfault
      }
    } catch [mscorlib]System.ArithmeticException {
      pop ldstr "not finite"
      call void [mscorlib]System.Console::WriteLine(string)
      leave.s done
    }
  done:
    ret
  }

  .method static void Main() {
    .entrypoint
    ldc.i4.s 20 call int64 Program::Factorial(int32)
    call void [mscorlib]System.Console::WriteLine(int64)
    ldc.i4.0 call int32 Program::Choose(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4.1 call int32 Program::Choose(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4.2 call int32 Program::Choose(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4.m1 call int32 Program::Choose(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4.5 call int32 Program::Stale(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4.0 call object Program::Either(bool) ldc.i4.1 call object Program::Either(bool)
    call string [mscorlib]System.String::Concat(object, object)
    call void [mscorlib]System.Console::WriteLine(string)
    call void Program::Floats()
    ldc.r8 4.0 call void Program::Reciprocal(float64)
    ldc.r8 0.0 call void Program::Reciprocal(float64)
    ret
  }
}
