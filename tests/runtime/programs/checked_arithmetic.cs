// Checked operators and conversions, on each side of every limit.
using System;

static class CheckedArithmetic
{
    static void Try<T>(Func<T> compute)
    {
        try { Console.Write(" " + compute()); }
        catch (OverflowException) { Console.Write(" overflow"); }
    }

    static void Operators(long x, long y)
    {
        checked
        {
            int a = unchecked((int)x), b = unchecked((int)y);
            uint c = unchecked((uint)x), d = unchecked((uint)y);
            ulong u = unchecked((ulong)x), v = unchecked((ulong)y);
            Console.Write(x + "," + y + ":");
            Try(() => a + b); Try(() => a - b); Try(() => a * b); Try(() => -a);
            Try(() => c + d); Try(() => c - d); Try(() => c * d);
            Try(() => x + y); Try(() => x - y); Try(() => x * y); Try(() => -x);
            Try(() => u + v); Try(() => u - v); Try(() => u * v);
            Console.WriteLine();
        }
    }

    static void Narrow(long n)
    {
        Console.Write(n + ":");
        Try(() => checked((sbyte)n)); Try(() => checked((byte)n));
        Try(() => checked((short)n)); Try(() => checked((ushort)n));
        Try(() => checked((int)n)); Try(() => checked((uint)n)); Try(() => checked((ulong)n));
        Console.WriteLine();
    }

    static void Truncate(double x)
    {
        Console.Write(x + ":");
        Try(() => checked((short)x)); Try(() => checked((int)x)); Try(() => checked((long)x));
        Console.WriteLine();
    }

    static void Main()
    {
        Operators(3, 4);
        Operators(int.MaxValue, 1);
        Operators(int.MinValue, -1);
        Operators(46341, 46341);
        Operators(65536, 65536);
        Operators(1L << 32, 1L << 31);
        Operators(long.MaxValue, 1);
        Operators(long.MinValue, -1);
        Operators(-1, 1);
        foreach (long limit in new long[] { -32769, -129, -1, 127, 255, 65535, int.MaxValue, uint.MaxValue })
        {
            Narrow(limit);
            Narrow(limit + 1);
        }
        foreach (double x in new[] { -1.9, 32767.5, 32768, 2147483648.0, 1e19, double.NaN }) Truncate(x);
    }
}
