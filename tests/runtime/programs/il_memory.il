// Block and object copies, unaligned access, bare unbox, and arrays with lower bounds.
.assembly extern mscorlib {}
.assembly il_memory {}

.class sequential sealed Pair extends [mscorlib]System.ValueType {
  .field public int64 Number
  .field public string Text
}

.class Program extends [mscorlib]System.Object {
  .method static void Blocks() {
    .maxstack 8
    .locals init (uint8* block)
    ldc.i4.s 32 localloc stloc block
    ldloc block ldc.i4.s 24 add ldind.i8
    call void [mscorlib]System.Console::WriteLine(int64)

    // initblk stores only the low byte of its value.
    ldloc block ldc.i4.1 add ldc.i4 0x1AB ldc.i4.5 unaligned. 1 initblk
    ldloc block ldind.i8
    call void [mscorlib]System.Console::WriteLine(int64)
    ldloc block ldc.i4.s 17 add ldloc block ldc.i4.7 unaligned. 1 cpblk
    ldloc block ldloc block ldc.i4.8 add ldc.i4.0 cpblk
    ldloc block ldc.i4.s 16 add volatile. ldind.i8
    call void [mscorlib]System.Console::WriteLine(int64)

    ldloc block ldc.i4.3 add ldc.i8 0x0102030485868788 unaligned. 1 stind.i8
    ldloc block ldc.i4.5 add unaligned. 1 ldind.i4
    call void [mscorlib]System.Console::WriteLine(int32)
    ldloc block ldc.i4.3 add unaligned. 1 ldind.i2
    call void [mscorlib]System.Console::WriteLine(int32)
    ldloc block ldc.i4.3 add unaligned. 1 volatile. ldind.u2
    call void [mscorlib]System.Console::WriteLine(int32)
    ldloc block ldc.i4.2 add ldc.r8 -1.25 unaligned. 2 stind.r8
    ldloc block ldc.i4.2 add unaligned. 2 ldind.r8
    call void [mscorlib]System.Console::WriteLine(float64)
    ret
  }

  .method static void Objects() {
    .maxstack 8
    .locals init (valuetype Pair pair, object boxed, string text, int8 small)
    ldloc pair box Pair stloc boxed
    ldloca pair ldc.i8 77 stfld int64 Pair::Number
    ldloca pair ldstr "copied" stfld string Pair::Text

    // unbox points into the box, and the pointer follows it through a collection.
    ldloc boxed unbox Pair
    call void [mscorlib]System.GC::Collect()
    ldloca pair cpobj Pair
    ldloca pair initobj Pair
    ldloc boxed unbox Pair ldfld int64 Pair::Number
    call void [mscorlib]System.Console::WriteLine(int64)
    ldloca text ldloc boxed unbox Pair ldflda string Pair::Text cpobj [mscorlib]System.String
    ldloc text
    call void [mscorlib]System.Console::WriteLine(string)

    ldc.i4.5 box [mscorlib]System.Int32
    dup unbox [mscorlib]System.Int32 ldc.i4.6 stind.i4
    call void [mscorlib]System.Console::WriteLine(object)

    // A store to a small local truncates.
    ldc.i4 0x1F0 stloc small ldloc small
    call void [mscorlib]System.Console::WriteLine(int32)
    sizeof [mscorlib]System.Decimal
    call void [mscorlib]System.Console::WriteLine(int32)
    ret
  }

  .method static int32[] Three(int32 a, int32 b, int32 c) {
    ldc.i4.3 newarr [mscorlib]System.Int32
    dup ldc.i4.0 ldarg.0 stelem.i4
    dup ldc.i4.1 ldarg.1 stelem.i4
    dup ldc.i4.2 ldarg.2 stelem [mscorlib]System.Int32
    ret
  }

  .method static void Bounds() {
    .maxstack 8
    .locals init (int32[0...,0...,0...] grid)
    // Mono's JIT mishandles the constructor that takes lower bounds, so it could not be the oracle.
    ldtoken [mscorlib]System.Int32
    call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(
      valuetype [mscorlib]System.RuntimeTypeHandle)
    ldc.i4.3 ldc.i4.2 ldc.i4.1 call int32[] Program::Three(int32, int32, int32)
    ldc.i4.s -2 ldc.i4.s 10 ldc.i4.1 call int32[] Program::Three(int32, int32, int32)
    call class [mscorlib]System.Array [mscorlib]System.Array::CreateInstance(
      class [mscorlib]System.Type, int32[], int32[])
    castclass int32[0...,0...,0...] stloc grid
    ldloc grid ldc.i4.m1 ldc.i4.s 11 ldc.i4.1 ldc.i4.s 42
    call instance void int32[0...,0...,0...]::Set(int32, int32, int32, int32)
    ldloc grid ldc.i4.m1 ldc.i4.s 11 ldc.i4.1
    call instance int32& int32[0...,0...,0...]::Address(int32, int32, int32) ldind.i4
    call void [mscorlib]System.Console::WriteLine(int32)
    ldloc grid ldc.i4.1 callvirt instance int32 [mscorlib]System.Array::GetUpperBound(int32)
    call void [mscorlib]System.Console::WriteLine(int32)
    .try {
      ldloc grid ldc.i4.0 ldc.i4.0 ldc.i4.1
      call instance int32 int32[0...,0...,0...]::Get(int32, int32, int32)
      call void [mscorlib]System.Console::WriteLine(int32)
      leave.s done
    } catch [mscorlib]System.IndexOutOfRangeException {
      pop ldstr "below the lower bound"
      call void [mscorlib]System.Console::WriteLine(string)
      leave.s done
    }
  done:
    ldc.i4.3 conv.i newarr [mscorlib]System.Int16
    dup ldc.i4.2 conv.i ldc.i4 0x18000 stelem.i2
    ldc.i4.2 conv.u readonly. ldelema [mscorlib]System.Int16 ldind.i2
    call void [mscorlib]System.Console::WriteLine(int32)
    ret
  }

  .method static void Main() {
    .entrypoint
    call void Program::Blocks()
    call void Program::Objects()
    call void Program::Bounds()
    ret
  }
}
