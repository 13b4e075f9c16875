// Which methods a stack trace lists, whatever their line numbers.
using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;

class Program {
    enum Level { Low, High }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fail() { throw new InvalidOperationException("failed"); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Rethrow() {
        try { Fail(); } catch (InvalidOperationException) { throw; }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void ThrowAgain() {
        try { Fail(); } catch (InvalidOperationException e) { throw e; }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Level? UnboxOtherType() { return (Level?)(object)1; }

    static void Show(string title, Action action) {
        try {
            action();
        } catch (Exception e) {
            var names = new StackTrace(e).GetFrames().Select(frame => frame.GetMethod())
                .Where(method => method.DeclaringType == typeof(Program) && method.Name[0] != '<');
            Console.WriteLine("{0}: {1} in {2}", title, e.GetType().Name,
                              string.Join(" < ", names.Select(method => method.Name)));
        }
    }

    static void Main() {
        Show("throw", Fail);
        Show("rethrow", Rethrow);
        Show("throw again", ThrowAgain);
        Show("nullable", () => UnboxOtherType());
    }
}
