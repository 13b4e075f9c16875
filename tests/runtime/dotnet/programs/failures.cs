// Exceptions, in the runtime's own words.
using System.Diagnostics;
using System.Runtime.CompilerServices;

object text = "text", number = 5;
int zero = args.Length;
Action[] faults = [
    () => _ = ((string)null).Length,
    () => _ = (Uri)text,
    () => _ = (long)number,
    () => _ = (List<int>)number,
    () => _ = 1 / zero,
    () => _ = checked(int.MaxValue + (zero + 1)),
    () => _ = (new int[1])[zero + 1],
    () => _ = new int[zero - 1],
    () => ((object[])new string[1])[0] = number,
    () => _ = new List<int>()[0],
    () => _ = new Dictionary<string, int>()["key"],
    () => int.Parse("x"),
    () => _ = ((int?)null).Value,
    () => Enumerable.Empty<int>().First(),
    () => Array.Copy(new[] { text }, new int[1], 1),
    () => Activator.CreateInstance(typeof(Uri)),
    () => Monitor.Exit(text),
    () => new Four().Equals(new Four()),
    () => _ = Broken.Value,
];
foreach (Action fault in faults) {
    try {
        fault();
    } catch (Exception e) {
        Console.WriteLine($"{e.GetType()}: {e.Message}");
    }
}

try {
    Thrower.Throw();
} catch (Exception e) {
    Console.WriteLine(e.TargetSite + " " + new StackTrace(e, true).GetFrame(0).GetFileLineNumber());
    Console.WriteLine(e.StackTrace.Split(" in ")[0]);
}

[InlineArray(4)] struct Four { int first; }
class Broken { public static int Value; static Broken() => throw new NotSupportedException(); }
class Thrower {
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Throw() => throw new InvalidOperationException();
}
