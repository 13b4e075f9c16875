// Captured variables outlive their method, and are shared by all that capture them.
using System;
using System.Collections.Generic;

class Scaler
{
    public double Factor = 2;
    public Func<double, double> Plus(double offset) => x => x * Factor + offset;
}

static class Closures
{
    static Func<int> Counter(int step, out Action reset)
    {
        int count = 0;
        reset = () => count = 0;
        return () => count += step;
    }

    static Func<A, C> Then<A, B, C>(this Func<A, B> first, Func<B, C> second) => a => second(first(a));

    static Func<T, R> Memoised<T, R>(Func<Func<T, R>, T, R> body)
    {
        var known = new Dictionary<T, R>();
        Func<T, R> self = null;
        return self = key => known.TryGetValue(key, out R result) ? result : known[key] = body(self, key);
    }

    static int Factorial(int n, Func<int, int> then) => n == 0 ? then(1) : Factorial(n - 1, r => then(r * n));

    static void Main()
    {
        Func<int> ones = Counter(1, out Action resetOnes), tens = Counter(10, out Action resetTens);
        Console.WriteLine(ones() + " " + ones() + " " + tens());
        resetOnes();
        Console.WriteLine(ones() + " " + tens());

        var readers = new List<Func<string>>();
        for (int shared = 0; shared < 3; shared++)
        {
            int own = shared;
            readers.Add(() => shared + "/" + own++);
        }
        foreach (char letter in "xy") readers.Add(() => letter.ToString());
        for (int pass = 0; pass < 2; pass++)
            Console.WriteLine(string.Join(" ", readers.ConvertAll(read => read())));

        var scaler = new Scaler();
        Func<double, string> pipeline = scaler.Plus(0.5).Then(x => (long)x).Then(n => "<" + n + ">");
        scaler.Factor = 1e10;
        Console.WriteLine(pipeline(3));

        Func<byte, Func<long, Func<float, double>>> curried = a => b => c => a + b + (double)c;
        Console.WriteLine(curried(1)(1L << 33)(0.25f));
        Console.WriteLine(Memoised<int, long>((fib, n) => n < 2 ? n : fib(n - 1) + fib(n - 2))(80));
        Console.WriteLine(Factorial(10, r => r));

        var lazy = new Lazy<int>(tens);
        Console.WriteLine(lazy.IsValueCreated + " " + lazy.Value + " " + lazy.Value);
    }
}
