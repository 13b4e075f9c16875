// Every integer operator on every pair of edge values. Each row is folded into one number.
using System;

static class IntegerOperators
{
    static readonly long[] Edges = {
        0, 1, -1, 7, -7, 31, 32, 64, int.MaxValue, int.MinValue, uint.MaxValue, 1L << 32,
        long.MaxValue, long.MinValue
    };

    static long Bits(bool a, bool b, bool c, bool d, bool e, bool f) =>
        (a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0) | (e ? 16 : 0) | (f ? 32 : 0);

    static long Apply(char op, int a, int b) =>
        op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : op == '/' ? a / b :
        op == '%' ? a % b : op == '&' ? a & b : op == '|' ? a | b : op == '^' ? a ^ b :
        op == '<' ? a << b : op == '>' ? a >> b : op == '~' ? ~a * -b :
        Bits(a < b, a <= b, a == b, a != b, a >= b, a > b);

    static long Apply(char op, uint a, uint b) =>
        op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : op == '/' ? a / b :
        op == '%' ? a % b : op == '&' ? a & b : op == '|' ? a | b : op == '^' ? a ^ b :
        op == '<' ? a << (int)b : op == '>' ? a >> (int)b : op == '~' ? ~a * -b :
        Bits(a < b, a <= b, a == b, a != b, a >= b, a > b);

    static long Apply(char op, long a, long b) =>
        op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : op == '/' ? a / b :
        op == '%' ? a % b : op == '&' ? a & b : op == '|' ? a | b : op == '^' ? a ^ b :
        op == '<' ? a << (int)b : op == '>' ? a >> (int)b : op == '~' ? ~a * -b :
        Bits(a < b, a <= b, a == b, a != b, a >= b, a > b);

    static ulong Apply(char op, ulong a, ulong b) =>
        op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : op == '/' ? a / b :
        op == '%' ? a % b : op == '&' ? a & b : op == '|' ? a | b : op == '^' ? a ^ b :
        op == '<' ? a << (int)b : op == '>' ? a >> (int)b : op == '~' ? ~a :
        (ulong)Bits(a < b, a <= b, a == b, a != b, a >= b, a > b);

    static void Table(string type, Func<char, long, long, long> apply)
    {
        foreach (char op in "+-*/%&|^<>~=")
        {
            long fold = 0;
            foreach (long a in Edges)
                foreach (long b in Edges)
                {
                    // Divisions that throw belong to runtime_exceptions.cs.
                    if ((op == '/' || op == '%') && ((int)b == 0 || (int)b == -1 && a != 7)) continue;
                    fold = (fold ^ fold >> 29) * 1000003 + apply(op, a, b);
                }
            Console.WriteLine(type + " " + op + " " + fold);
        }
    }

    static void Main()
    {
        Table("int", (op, a, b) => Apply(op, (int)a, (int)b));
        Table("uint", (op, a, b) => Apply(op, (uint)a, (uint)b));
        Table("long", (op, a, b) => Apply(op, a, b));
        Table("ulong", (op, a, b) => (long)Apply(op, (ulong)a, (ulong)b));
        foreach (long a in Edges)
        {
            int n = (int)a;
            Console.WriteLine(n / 8 + " " + n % 8 + " " + n / -3 + " " + (uint)n / 10 + " " +
                              a / 1024 + " " + a % 10 + " " + (ulong)a % 1000);
        }
    }
}
