// The idioms that the lowering folds give what they would give with their boxes.
using System;
using System.Collections.Generic;

interface ICounter { int Add(int amount, string why); }
interface IUnrelated { }

struct Counter : ICounter
{
    public int Total;
    public string Last;
    public int Add(int amount, string why) { Last = why + Last; GC.Collect(0); return Total += amount + Last.Length; }
    public override string ToString() { return Last + Total; }
}

[Flags] enum Small : sbyte { A = 1, B = 2, Sign = -128 }
[Flags] enum Wide : ulong { Low = 1, High = 1UL << 63 }
enum Half : short { Low = -300, High = 300 }
enum Color { Red = -1, Green, Blue }

static class Program
{
    static void Show(string what, Func<object> work)
    {
        try { Console.WriteLine(what + ": " + (work() ?? "null")); }
        catch (Exception e) { Console.WriteLine(what + ": " + e.GetType().Name); }
    }

    static U Cast<T, U>(T value) { return (U)(object)value; }

    static string Tests<T, U>(T value)
    {
        string text = (value == null) + " " + (value != null) + " " + (value is U) + " " + !(value is U);
        if (value == null) text += " null";
        if (value is U) text += " is " + (U)(object)value;
        text += value is U ? " yes" : " no";
        text += " " + (typeof(T) == typeof(U)) + " " + (typeof(T) != typeof(U)) + " " + !typeof(T).IsValueType;
        if ((object)typeof(T) == (object)typeof(U)) text += " same";
        if ((object)typeof(T) != (object)typeof(U)) text += " other";
        if (typeof(T).IsValueType || typeof(U) == typeof(string)) text += " either";
        return text + " " + (value as IComparable) + " " + ((value as IUnrelated) == null);
    }

    static void From<T>(T value)
    {
        Pair<T, int>(value); Pair<T, uint>(value); Pair<T, long>(value); Pair<T, sbyte>(value);
        Pair<T, double>(value); Pair<T, int?>(value); Pair<T, Color>(value); Pair<T, Color?>(value);
        Pair<T, Small>(value); Pair<T, Counter>(value); Pair<T, Counter?>(value); Pair<T, double?>(value);
        Pair<T, object>(value); Pair<T, Enum>(value); Pair<T, ValueType>(value); Pair<T, string>(value);
        Pair<T, ICounter>(value); Pair<T, IComparable<int>>(value);
    }

    static void Pair<T, U>(T value)
    {
        // Only Mono unboxes an enum as a Nullable of its integer.
        if (!(value is Color && typeof(U) == typeof(int?)))
            Show(typeof(T) + " to " + typeof(U), () => Cast<T, U>(value));
        Console.WriteLine(Tests<T, U>(value));
    }

    static int Order<T>(T a, T b) { return Math.Sign(Comparer<T>.Default.Compare(a, b)); }

    static void Compare<T>(params T[] values)
    {
        foreach (T a in values) {
            foreach (T b in values)
                Console.Write(Order(a, b) + (EqualityComparer<T>.Default.Equals(a, b) ? "= " : " "));
            Console.Write("#" + a.GetHashCode() + " ");
        }
        Console.WriteLine(EqualityComparer<T>.Default.Equals((object)null));
    }

    static int Nested(Counter counter, int depth)
    {
        return depth == 0 ? 0 : ((ICounter)counter).Add(((ICounter)counter).Add(Nested(counter, depth - 1), "in"), "out" + depth);
    }

    static int DeadParts<T>(int n)
    {
        if (typeof(T) == typeof(int)) {
            for (int i = 0; i < 3; i++)
                try { while (n % 7 != 0) n++; n = checked(n * 100000); }
                catch (OverflowException) { n = 1; }
                finally { n++; }
        }
        if (typeof(T).IsValueType) goto middle;
    top:
        n += 3;
    middle:
        if (++n < 20) goto top;
        return n;
    }

    static void Main()
    {
        var counter = new Counter { Total = 1, Last = "first" };
        From(-5); From((sbyte)-3); From(2.5); From(Color.Red); From(Small.Sign); From(counter); From("text");
        From((int?)7); From((int?)null); From((Color?)Color.Blue); From((Counter?)counter); From((double?)null);

        Console.WriteLine(((ICounter)counter).Add(counter.Total = 10, "a") + " " + counter);
        Console.WriteLine(((ICounter)counter).Add(counter.Total > 5 ? 1 : 2, "b") + " " + counter);
        Console.WriteLine(Nested(counter, 3) + " " + ((object)counter).ToString() + ((Counter)(object)counter).Total);
        ICounter kept;
        Console.WriteLine((kept = counter).Add(5, "kept") + " " + kept + " " + counter);
        Show("null", () => ((IComparable)(int?)null).CompareTo(1));

        foreach (Small a in new Small[] { 0, Small.A, Small.A | Small.Sign })
            foreach (Small b in new Small[] { 0, Small.A, Small.B, Small.Sign, Small.A | Small.B })
                Console.Write(a.HasFlag(b) + " " + ((Enum)a).HasFlag(b) + " ");
        Wide wide = Wide.High;
        Console.WriteLine(wide.HasFlag(Wide.High) + " " + wide.HasFlag(Wide.Low) + " " + wide.HasFlag(Wide.Low | Wide.High));
        Console.WriteLine(wide.HasFlag(counter.Total > 5 ? Wide.High : Wide.Low));
        Show("another enum", () => wide.HasFlag(Small.A));
        Show("no flag", () => wide.HasFlag(null));

        Compare(int.MinValue, 0, int.MaxValue); Compare(0u, uint.MaxValue); Compare(long.MinValue, 1L, 1L << 32);
        Compare(Wide.Low, Wide.High); Compare(Color.Red, Color.Blue); Compare(Small.Sign, Small.B);
        Compare(Half.Low, Half.High); Compare('a', 'z'); Compare(true, false); Compare(double.NaN, 0.0, -0.0); Compare<int?>(null, 1);

        Console.WriteLine(DeadParts<int>(5) + " " + DeadParts<long>(5) + " " + DeadParts<string>(5));
        Console.WriteLine(typeof(void).IsValueType + " " + typeof(Enum).IsValueType + " " + typeof(int*).IsValueType + " " +
                          typeof(int[]).IsValueType + " " + typeof(Nullable<>).IsValueType);
    }
}
