class Program
{
    static long Factorial(int n, ref int calls)
    {
        calls++;
        return n < 2 ? 1 : n * Factorial(n - 1, ref calls);
    }

    static void Main()
    {
        int calls = 0;
        long small = Factorial(4, ref calls);
        long large = Factorial(200, ref calls);
        System.Console.WriteLine(small + large);
    }
}
