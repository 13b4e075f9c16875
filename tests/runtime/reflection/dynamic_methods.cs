// IL that is written while the program runs.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;
using static Show;
using static System.Reflection.Emit.OpCodes;

class Counter { int count = 40; public override string ToString() => "count " + count; }

static class Program {
    static DynamicMethod Make(Type result, Type[] parameters, Action<ILGenerator, DynamicMethod> write) {
        var method = new DynamicMethod("made", result, parameters, typeof(Counter), true);
        write(method.GetILGenerator(), method);
        return method;
    }

    static Func<int, int> OfInt(DynamicMethod method) => (Func<int, int>)method.CreateDelegate(typeof(Func<int, int>));

    static Func<int, int> OfInt(Action<ILGenerator, DynamicMethod> write) => OfInt(Make(typeof(int), new[] {typeof(int)}, write));

    static void Emit(this ILGenerator il, params OpCode[] codes) => Array.ForEach(codes, il.Emit);

    // if (n == 0) return last; return n + callee(n - 1)
    static void Recurse(ILGenerator il, MethodInfo callee, int last) {
        Label more = il.DefineLabel();
        il.Emit(Ldarg_0);
        il.Emit(Brtrue_S, more);
        il.Emit(Ldc_I4, last);
        il.Emit(Ret);
        il.MarkLabel(more);
        il.Emit(new[] {Ldarg_0, Ldarg_0, Ldc_I4_1, Sub});
        il.Emit(Call, callee);
        il.Emit(new[] {Add, Ret});
    }

    static void Handlers(ILGenerator il, DynamicMethod method) {
        LocalBuilder result = il.DeclareLocal(typeof(int));
        il.BeginExceptionBlock();
        il.BeginExceptionBlock();
        il.Emit(new[] {Ldc_I4_8, Ldarg_0, Div, Conv_Ovf_U1, Stloc_0});
        il.BeginCatchBlock(typeof(DivideByZeroException));
        il.Emit(new[] {Pop, Ldc_I4_M1, Stloc_0});
        il.BeginFinallyBlock();
        il.EmitWriteLine("finally");
        il.EndExceptionBlock();
        il.BeginCatchBlock(typeof(ArithmeticException));
        il.Emit(new[] {Pop, Ldc_I4_7, Stloc_0});
        il.EndExceptionBlock();
        il.Emit(Ldloc, result);
        il.Emit(Ret);
    }

    static void Main() {
        It(() => OfInt((il, self) => Recurse(il, self, 0))(100));
        It(() => All(OfInt((il, self) => Recurse(il, self, 1))(3), OfInt((il, self) => Recurse(il, self, 2))(3)));
        var odd = new DynamicMethod("odd", typeof(int), new[] {typeof(int)});
        var even = new DynamicMethod("even", typeof(int), new[] {typeof(int)});
        Recurse(odd.GetILGenerator(), even, 1000);
        Recurse(even.GetILGenerator(), odd, 2000);
        It(() => All(OfInt(odd)(3), OfInt(even)(3), odd.Invoke(null, All(4)), OfInt(odd).DynamicInvoke(2), OfInt(odd).Method.Name));
        Func<int, int> guarded = OfInt(Handlers);
        It(() => All(guarded(2), guarded(0), guarded(-1), guarded == OfInt(Handlers)));

        FieldInfo count = typeof(Counter).GetField("count", BindingFlags.NonPublic | BindingFlags.Instance);
        DynamicMethod bump = Make(null, new[] {typeof(Counter), typeof(int)}, (il, self) => {
            il.Emit(new[] {Ldarg_0, Dup});
            il.Emit(Ldfld, count);
            il.Emit(new[] {Ldarg_1, Add});
            il.Emit(Stfld, count);
            il.Emit(Ret);
        });
        var counter = new Counter();
        ((Action<int>)bump.CreateDelegate(typeof(Action<int>), counter))(2);
        It(() => counter);
        foreach (string text in new[] {"one", "two", "one"})
            It(() => Make(typeof(object), null, (il, self) => {
                il.Emit(Ldstr, text);
                il.Emit(Ldtoken, typeof(List<Counter>));
                il.Emit(Call, typeof(Type).GetMethod("GetTypeFromHandle"));
                il.Emit(Newobj, typeof(KeyValuePair<string, Type>).GetConstructors()[0]);
                il.Emit(Box, typeof(KeyValuePair<string, Type>));
                il.Emit(Ret);
            }).Invoke(null, null));
        It(() => OfInt((il, self) => {
            il.Emit(Ldarg_0);
            il.Emit(Ldftn, typeof(Math).GetMethod("Abs", new[] {typeof(int)}));
            il.EmitCalli(Calli, CallingConventions.Standard, typeof(int), new[] {typeof(int)}, null);
            il.Emit(Ret);
        })(-9));
        It(() => OfInt((il, self) => il.Emit(new[] {Add, Ret}))(1));
        It(() => OfInt((il, self) => {})(1));
    }
}
