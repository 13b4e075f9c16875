class Program
{
    static int Main()
    {
        int[] first = new int[3000];
        first[0] = 42;
        int[] large = new int[150000];
        return 0;
    }
}
